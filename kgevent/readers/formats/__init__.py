"""The formats of news files. To add one, list its class here."""

from collections.abc import Iterator

from kgevent.readers.formats.base import NewsFile, NewsFormat, Row
from kgevent.readers.sources import check_utf8
from kgevent.registry import Registry

# The first that recognises a file reads it. Plain text takes whatever is left.
FORMATS: Registry[NewsFormat] = Registry(
    "news format",
    f"{__name__}.base:NewsFormat",
    "kgevent.news_formats",
    {
        "parquet": f"{__name__}.parquet:Parquet",
        "workbook": f"{__name__}.workbook:Workbook",
        "feed": f"{__name__}.feed:Feed",
        "conllu": f"{__name__}.conllu:Conllu",
        "json": f"{__name__}.json_records:Json",
        "table": f"{__name__}.table:Table",
        "text": f"{__name__}.plain_text:PlainText",
    },
)


def news_suffixes() -> list[str]:
    """The endings of the files that are read in a folder."""
    return [suffix for name in FORMATS for suffix in FORMATS[name].SUFFIXES]


def read_records(file: NewsFile, format: str | None = None) -> Iterator[Row]:
    """The file's numbered records and bad rows, by the named format or else by the first that recognises it."""
    formats = (FORMATS[name]() for name in sorted(FORMATS, key=FORMATS.built_in.__contains__))  # the user's go first
    reader = FORMATS[format]() if format else next(reader for reader in formats if reader.recognises(file))
    if reader.IS_UTF8:
        check_utf8(file.path)
    return ((number, row) if isinstance(row, dict) else row for number, row in enumerate(reader.records(file), 1))
