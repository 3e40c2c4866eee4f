"""Run the benchmarks, print their tables and, on request, put them into the results page."""

import argparse
import re
import sys
import tempfile
import time
import traceback
from collections.abc import Iterable
from importlib import import_module
from itertools import product
from pathlib import Path

from benchmarks.harness import Bench, Line, Row

# Each is a module here with `speed` and, for some, `quality`.
SECTIONS = (
    "extraction",
    "event_types",
    "graph",
    "vectors",
    "commands",
    "own_model",
    "prose",
    "prices",
    "planted",
    "prediction",  # before `direction`, which would leave it no encoder to fit
    "direction",
    "reaction",
    "move_size",
    "scale",
)
PARTS = ("speed", "quality")
RESULTS = Path(__file__).parents[1] / "docs/results.md"


def table(rows: Iterable[Row | Line]) -> str:
    """A column that is empty throughout is left out."""
    lines = [row.cells if isinstance(row, Line) else _cells(row) for row in rows]
    columns = list(dict.fromkeys(name for line in lines for name, cell in line.items() if cell))
    cells = [columns, ["---"] * len(columns), *([line.get(name, "") for name in columns] for line in lines)]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in cells)


def _cells(row: Row) -> dict[str, str]:
    ratio = f"{row.ratio:,.1f}x" if row.ratio else ""
    return {"Measure": row.measure, "kgevent": row.result, "Beside it": row.peer, "Ratio": ratio}


def put(name: str, text: str) -> None:
    """Replace the table that follows the comment `name` in the results page."""
    page = RESULTS.read_text(encoding="utf-8")
    page = re.sub(rf"(<!-- {name} -->\n)(\n(\|.*\n)+)?", lambda found: f"{found[1]}\n{text}", page)
    RESULTS.write_text(page, encoding="utf-8")


def run_part(bench: Bench, section: str, part: str, write: bool) -> None:
    if measure := getattr(import_module(f"benchmarks.{section}"), part, None):
        start = time.monotonic()
        text = table(measure(bench))
        print(f"## {section}: {part} ({time.monotonic() - start:.0f} s)\n\n{text}", flush=True)
        if write:
            put(f"{section} {part}", text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data sets, laid out as docs/data.md says")
    parser.add_argument("--work", type=Path, help="keep the runs here; default: a temporary folder")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--write", action="store_true", help="update docs/results.md")
    options = parser.parse_args()
    failed = []
    with tempfile.TemporaryDirectory() as temporary:
        data, work = options.data.resolve(), (options.work or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        for section, part in product(options.sections, options.parts):
            try:
                run_part(Bench(data, work), section, part, options.write)
            except Exception:  # one missing data set should not cost the hours that follow
                traceback.print_exc()
                failed.append(f"{section} {part}")
    if failed:
        sys.exit(f"These failed, and their tables are unchanged: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
