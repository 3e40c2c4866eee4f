"""Delimited text as people save it: any usual separator, lines above the header, stray quotes."""

import csv
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from kgevent.readers.sources import MAX_RECORD, line_fault, read_lines

HEADER_WITHIN = 50  # lines


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]


@dataclass(frozen=True)
class BadRow:
    line: int
    reason: str
    text: str


def split(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])]


def find_header(path: Path, is_header: Callable[[list[str]], bool], separators: str = "\t,;|") -> Header | None:
    """The widest of the first lines that `is_header` accepts: a title above it may also be a column's name."""
    # Tab comes first, so that a table of one column keeps its commas.
    candidates = (
        Header(number, separator, split(line, separator))
        for number, line in islice(read_lines(path), HEADER_WITHIN)
        for separator in separators
    )
    headers = [header for header in candidates if is_header(header.names)]
    return max(headers, key=lambda header: sum(map(bool, header.names)), default=None)


def first_line(path: Path) -> str:
    """For messages about a header that was not found."""
    line = next((line for _, line in read_lines(path) if line.strip()), "")
    if not line:
        return "The file is empty"
    return f"Its first line is {line_fault(line) or repr(line.strip()[:120])}"


def read_rows(path: Path, header: Header) -> Iterator[tuple[int, dict[str, str]] | BadRow]:
    """Each row below the header with its line. A broken row costs one line, however its quotes run on."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = islice(read_lines(path), header.line, None)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    width = len(header.names)

    def feed() -> Iterator[str]:
        while numbered := (again.popleft() if again else next(lines, None)):
            taken.append(numbered)
            yield numbered[1]

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=header.separator, skipinitialspace=True, strict=True), None)
        except csv.Error:
            cells = None
        if not taken:
            return
        number, line = taken[0]
        broken = cells is None or (len(taken) > 1 and len(cells) != width)
        if cells is None or broken:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = line.rstrip("\n").split(header.separator)  # tab-separated files often hold bare quotes
        if fault := line_fault("".join(text for _, text in taken)):
            yield BadRow(number, fault, line)
        elif broken and (header.separator != "\t" or len(cells) != width):
            yield BadRow(number, "a quotation mark is not closed or not doubled", line)
        elif any(cell.strip() for cell in cells[width:]):
            yield BadRow(
                number, f"{len(cells)} cells under {width} column names; quote text that holds a separator", line
            )
        elif any(cell.strip() for cell in cells) and not line.startswith("```") and cells != header.names:
            yield number, dict(zip(header.names, cells, strict=False))
