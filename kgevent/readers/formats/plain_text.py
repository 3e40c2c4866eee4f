"""Plain text as news: one headline a line."""

from collections.abc import Iterator

from kgevent.readers.formats.base import NewsFile, NewsFormat, Row
from kgevent.readers.sources import line_fault
from kgevent.readers.tables import BadRow


class PlainText(NewsFormat):
    SUFFIXES = (".txt",)
    IS_UTF8 = True

    def recognises(self, file: NewsFile) -> bool:
        return True

    def records(self, file: NewsFile) -> Iterator[Row]:
        for number, line in file.lines():
            if fault := line_fault(line):
                yield BadRow(number, fault, line)
            elif line.strip():
                yield number, {"title": line.rstrip("\n")}
