"""Run the benchmarks, print their tables and, on request, put them into the results page."""

import argparse
import re
import tempfile
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench, Row

# Each is a module here with `speed` and, for some, `quality`.
SECTIONS = ("extraction", "event_types", "graph", "vectors", "own_model", "prices", "prediction", "commands", "scale")
PARTS = ("speed", "quality")
RESULTS = Path(__file__).parents[1] / "docs/results.md"


def table(rows: Iterable[Row]) -> str:
    cells = [["Measure", "kgevent", "Beside it", "Ratio"], ["---"] * 4]
    cells += [[row.measure, row.result, row.peer, f"{row.ratio:,.1f}x" if row.ratio else ""] for row in rows]
    width = 4 if any(line[3] for line in cells[2:]) else 3 if any(line[2] for line in cells[2:]) else 2
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line[:width]) + " |\n" for line in cells)


def put(name: str, text: str) -> None:
    """Replace the table that follows the comment `name` in the results page."""
    page = RESULTS.read_text(encoding="utf-8")
    page = re.sub(rf"(<!-- {name} -->\n)(\n(\|.*\n)+)?", lambda found: f"{found[1]}\n{text}", page)
    RESULTS.write_text(page, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data sets, laid out as docs/data.md says")
    parser.add_argument("--scoring", type=Path, help="the scorers; default: the folder `scoring` beside --data")
    parser.add_argument("--work", type=Path, help="keep the runs here; default: a temporary folder")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--write", action="store_true", help="update docs/results.md")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        data, work = options.data.resolve(), (options.work or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(data, options.scoring or data.parent / "scoring", work)
        for section in options.sections:
            for part in options.parts:
                if measure := getattr(import_module(f"benchmarks.{section}"), part, None):
                    text = table(measure(bench))
                    print(f"## {section}: {part}\n\n{text}", flush=True)
                    if options.write:
                        put(f"{section} {part}", text)


if __name__ == "__main__":
    main()
