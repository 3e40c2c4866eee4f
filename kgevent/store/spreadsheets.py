"""CSV in which text stays text: a cell that a spreadsheet would run as a formula gets a leading apostrophe."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from kgevent.store.outputs import Output

FORMULA, AS_TEXT = r"^(\s*[=+@-])", r"'\1"


def write_rows(columns: Sequence[str], rows: Iterable[Iterable[Any]], out: Output) -> None:
    escape = re.compile(FORMULA).sub
    with out.open() as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
        csv.writer(text, lineterminator="\n").writerows(
            [escape(AS_TEXT, cell) if isinstance(cell, str) else cell for cell in row] for row in chain([columns], rows)
        )
        text.detach()
