"""A part's rows as a Markdown table, and its place in the results page."""

import re
import time
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench, Line, Row

RESULTS = Path(__file__).parents[1] / "docs/results.md"


def table(rows: Iterable[Row | Line]) -> str:
    """A column that is empty throughout is left out."""
    lines = [row.cells if isinstance(row, Line) else _cells(row) for row in rows]
    columns = list(dict.fromkeys(name for line in lines for name, cell in line.items() if cell))
    cells = [columns, ["---"] * len(columns), *([line.get(name, "") for name in columns] for line in lines)]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in cells if line)


def _cells(row: Row) -> dict[str, str]:
    ratio = f"{row.ratio:,.1f}x" if row.ratio else ""
    return {"Measure": row.measure, "kgevent": row.result, "Beside it": row.peer, "Ratio": ratio}


def put(name: str, text: str) -> None:
    """Replace the table that follows the comment `name` in the results page."""
    page = RESULTS.read_text(encoding="utf-8")
    page = re.sub(rf"(<!-- {name} -->\n)(\n(\|.*\n)+)?", lambda found: f"{found[1]}\n{text}", page)
    RESULTS.write_text(page, encoding="utf-8")


def measured(bench: Bench, section: str, part: str) -> tuple[str, float]:
    """The part's table, and the seconds that it took."""
    start = time.monotonic()
    return table(getattr(import_module(f"benchmarks.{section}"), part)(bench)), time.monotonic() - start
