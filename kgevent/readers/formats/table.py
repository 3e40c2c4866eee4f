"""Delimited text as news: CSV, TSV and their like."""

from collections.abc import Iterator

from kgevent.readers import tables
from kgevent.readers.formats.base import NewsFile, NewsFormat, NotNews, Row


class Table(NewsFormat):
    SUFFIXES = (".csv", ".tsv")
    IS_UTF8 = True

    def recognises(self, file: NewsFile) -> bool:
        if super().recognises(file):
            return bool(file.head)
        header = tables.find_header(file.path, file.has_text)  # but one headline in a list may be just "News"
        return header is not None and (header.line == 1 or len(header.names) > 1)

    def records(self, file: NewsFile) -> Iterator[Row]:
        if header := tables.find_header(file.path, file.has_text):
            return tables.read_rows(file.path, header)
        raise NotNews(
            f"{file.path}: no text column. {tables.first_line(file.path)}. Name one with --column title=NAME."
        )
