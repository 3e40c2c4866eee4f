"""A workbook as news: each sheet that has a text column."""

from collections.abc import Iterator

from kgevent.console import listed, log
from kgevent.readers import tables
from kgevent.readers.formats.base import NewsFile, NewsFormat, NotNews, Row
from kgevent.readers.sources import open_bytes
from kgevent.readers.workbooks import WORKBOOKS, sheets


class Workbook(NewsFormat):
    SUFFIXES = WORKBOOKS

    def recognises(self, file: NewsFile) -> bool:
        with open_bytes(file.path) as stream:
            return super().recognises(file) or stream.read(4) == b"PK\3\4"  # a modern workbook is a zip

    def records(self, file: NewsFile) -> Iterator[Row]:
        has_news, others = False, []
        for name, path in sheets(file.path):
            if header := tables.find_header(path, file.has_text, ","):
                has_news = True
                yield from tables.read_rows(path, header)
            else:
                others.append(name)
        if not has_news:
            raise NotNews(f"{file.path}: no sheet has a text column. Name one with --column title=NAME.")
        if others:
            log.warning(f"Passed over the sheets of {file.path} that have no text column: {listed(others)}.")
