"""Excel and OpenDocument workbooks, whose sheets are read as if they had been saved as CSV."""

import csv
import tempfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from kgevent.errors import KgeventError
from kgevent.readers.sources import open_bytes

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def sheets(path: Path) -> Iterator[tuple[str, Path]]:
    """The name of each sheet that has cells, and a CSV file of them that lasts until the next is asked for."""
    from python_calamine import CalamineError, load_workbook

    try:
        with open_bytes(path) as stream:
            workbook = load_workbook(BytesIO(stream.read()))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            if not rows:
                continue
            with tempfile.TemporaryDirectory() as folder:
                with Path(folder, "sheet.csv").open("w", encoding="utf-8", newline="") as text:
                    csv.writer(text).writerows(map(_as_typed, row) for row in rows)
                yield name, Path(text.name)
    except CalamineError as error:
        raise KgeventError(f"{path} is not a whole workbook ({error}). Save it again, with no password.") from error


def _as_typed(cell: object) -> object:
    """A workbook holds the id 17, and the ticker 7203, as 17.0 and 7203.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
