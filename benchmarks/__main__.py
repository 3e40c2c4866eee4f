"""Run the benchmarks, print their tables and, on request, put them into the results page."""

import argparse
import os
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import partial
from importlib import import_module
from itertools import product
from pathlib import Path

from benchmarks.harness import Bench
from benchmarks.tables import measured, put
from kgevent.store.workers import ONE_THREAD

# Each is a module here with `speed`, `quality` or both.
SECTIONS = (
    "extraction",
    "graph",
    "direction",  # the longest `quality` parts start first, so that the jobs end together
    "move_size",
    "own_model",
    "prose",
    "reaction",
    "vectors",
    "planted",
    "event_types",
    "prices",
    "commands",
    "prediction",
    "scale",
    "cuda",
)
PARTS = ("speed", "quality")
Part = tuple[str, str]  # a section, and one of `PARTS`


def outcomes(bench: Bench, parts: list[Part], jobs: int) -> Iterator[tuple[Part, Callable[[], tuple[str, float]]]]:
    """Parts that report a time have the machine to themselves. The others then share it, on one thread each."""
    timed = [part for part in parts if part[1] == "speed" or part[0] == "graph"]
    yield from ((part, partial(measured, bench, *part)) for part in timed)
    os.environ.update(ONE_THREAD)
    with ProcessPoolExecutor(jobs, max_tasks_per_child=1) as pool:
        started = {pool.submit(measured, bench, *part): part for part in parts if part not in timed}
        yield from ((started[job], job.result) for job in as_completed(started))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data sets, laid out as docs/data.md says")
    parser.add_argument("--work", type=Path, help="keep the runs here; default: a temporary folder")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--jobs", type=int, default=2, help="untimed parts to run at once, of up to 5 GB each")
    parser.add_argument("--write", action="store_true", help="update docs/results.md")
    options = parser.parse_args()
    asked, failed = product(options.sections, options.parts), []
    parts = [(section, part) for section, part in asked if hasattr(import_module(f"benchmarks.{section}"), part)]
    with tempfile.TemporaryDirectory() as temporary:
        data, work = options.data.resolve(), (options.work or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        for (section, part), outcome in outcomes(Bench(data, work), parts, options.jobs):
            try:
                text, seconds = outcome()
            except Exception:  # one missing data set should not cost the hours that follow
                traceback.print_exc()
                failed.append(f"{section} {part}")
                continue
            print(f"## {section}: {part} ({seconds:.0f} s)\n\n{text}", flush=True)
            if options.write and text:
                put(f"{section} {part}", text)
    if failed:
        sys.exit(f"These failed, and their tables are unchanged: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
