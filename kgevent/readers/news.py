"""News files -> documents. docs/your-data.md lists the formats and the column names that are understood."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kgevent.errors import KgeventError, check_choice
from kgevent.readers.dates import DATE_ORDERS, DateReader, as_published, find_zone
from kgevent.readers.formats import FORMATS, read_records
from kgevent.readers.formats.base import HasText, NewsFile, NotNews, Row
from kgevent.readers.memory import as_records
from kgevent.readers.names import TICKER_COLUMNS, find_columns, fold
from kgevent.readers.sources import MAX_RECORD, as_utf8, line_fault
from kgevent.readers.tables import BadRow
from kgevent.records import TEXT_FIELDS, Document
from kgevent.text.rules.triples import stated_triple
from kgevent.tickers import clean_ticker

_SPELLINGS = {
    "id": "id docid articleid newsid storyid tweetid idstr uuid guid",
    "published": "published publishedat publishedutc publishedon timepublished publishedtime publishtime datetime "
    "timestamp datepublished publisheddate publishdate publicationdate webpublicationdate pubdate providerpublishtime "
    "createdat createdutc created seendate postdate releasedate articledate newsdate date dates day time",
    "clock": "time",
    "title": "title headline headlines titles headlinetext articletitle newstitle newsheadline webtitle heading news "
    "tweet sentence",
    "abstract": "abstract summary description lead leadparagraph snippet teaser",
    "body": "body content text fulltext article articletext articlebody bodytext story message",
    "tickers": "tickers symbols stocks related relatedtickers tickersentiment " + " ".join(TICKER_COLUMNS),
    "language": "language lang",
    "actor": "actor subject",
    "action": "action predicate relation verb",
    "object": "object",
    "negated": "negated",
    "modality": "verbmodality modality",
    "conllu": "conllu",
}
ROLES = tuple(role for role in _SPELLINGS if role not in ("clock", "conllu", "negated", "modality"))
_SLOTS = ("actor", "action", "object")
_ONE_TICKER = re.compile(r"\w+ [AB]|[\w./]+ [A-Z]{2} Equity", re.IGNORECASE)  # "BRK B", and Bloomberg's
_NO_TEXT = "no text"
_WIDE_COLUMN = re.compile(r"top\d+")  # Kaggle's Date, Top1 ... Top25


@dataclass(frozen=True)
class NewsOptions:
    timezone: str | None = None  # of times that state none
    date_order: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # role -> the file's name for it
    ticker: str | None = None  # of records that list none
    format: str | None = None  # None: each file's suffix and content decide
    encoding: str | None = None  # None: UTF-8

    def __post_init__(self) -> None:
        for role in self.columns:
            check_choice("column role", role, ROLES)
        check_choice("date order", self.date_order or "dmy", DATE_ORDERS)
        find_zone(self.timezone or "UTC")
        if self.format:
            check_choice("--format", self.format, list(FORMATS))
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise KgeventError(f"Unknown encoding {self.encoding!r}. Give a name such as cp1252 or utf-16.") from None


def read_news(path: Path, options: NewsOptions, name: str) -> Iterator[Document | BadRow]:
    """One file's documents and bad rows. `name` stands for the file in messages."""
    with as_utf8(path, options.encoding) as file:
        reader = _NewsReader(lambda has_text: read_records(NewsFile(file, has_text), options.format), options, name)
        yield from reader.read()


def as_documents(news: Any, options: NewsOptions) -> list[Document]:
    """Headlines and records held in memory. Empty ones are left out, and a bad one is an error."""
    records = list(enumerate(as_records(news), 1))
    documents = []
    for item in _NewsReader(lambda _: iter(records), options, "The news").read():
        if isinstance(item, Document):
            documents.append(item)
        elif item.reason != _NO_TEXT:
            raise KgeventError(f"The news, item {item.line}: {item.reason}.")
    return documents


class _NewsReader:
    def __init__(self, rows: Callable[[HasText], Iterator[Row]], options: NewsOptions, name: str) -> None:
        self._rows, self._options, self._name = rows, options, name
        self._zone = find_zone(options.timezone) if options.timezone else None
        named = {role: [fold(column)] for role, column in options.columns.items()}
        self._spellings = named | {role: words.split() for role, words in _SPELLINGS.items() if role not in named}
        self._columns = lru_cache(256)(self._find_columns)
        self._dates = DateReader(name, self._every_date, options.date_order)
        self._published = lru_cache(1024, typed=True)(self._read_published)

    def read(self) -> Iterator[Document | BadRow]:
        rows = self._rows(self._has_text)
        head = list(islice(rows, 100))
        self._check_columns([name for row in head if not isinstance(row, BadRow) for name in row[1]])
        for position, row in enumerate(chain(head, rows)):
            if isinstance(row, BadRow):
                yield row
                continue
            line, record = row
            try:
                for document in self._documents(record, self._columns(tuple(record))):
                    document.position = position
                    yield document
            except ValueError as fault:
                yield BadRow(line, str(fault), json.dumps(record, default=str, ensure_ascii=False))
            except _NeedsZone as need:
                raise KgeventError(
                    f"{self._name}, line {line}: the time {need} has no zone. "
                    "Say which with --timezone, such as --timezone America/New_York."
                ) from None

    def _check_columns(self, names: list[str]) -> None:
        names = list(dict.fromkeys(names))
        listed = ", ".join(map(repr, names[:20]))
        for column in self._options.columns.values():
            if names and fold(column) not in map(fold, names):
                raise NotNews(f"{self._name} has no column {column!r}. It has {listed}.")
        if names and not self._has_text(names):
            raise NotNews(f"{self._name}: no text column among {listed}. Name one with --column title=NAME.")

    def _find_columns(self, names: tuple[str, ...]) -> dict[str, str]:
        columns = find_columns(names, self._spellings)
        if not columns.keys() >= set(_SLOTS):
            columns = {role: name for role, name in columns.items() if role not in _SLOTS}
        return columns | {fold(name): name for name in names if _WIDE_COLUMN.fullmatch(fold(name))}

    def _has_text(self, names: Iterable[str]) -> bool:
        return not self._columns(tuple(names)).keys().isdisjoint((*TEXT_FIELDS, "action", "top1"))

    def _every_date(self) -> Iterator[object]:
        for row in self._rows(self._has_text):
            if not isinstance(row, BadRow):
                yield row[1].get(self._columns(tuple(row[1])).get("published", ""))

    def _documents(self, record: dict[str, Any], columns: dict[str, str]) -> list[Document]:
        values = {role: record[name] for role, name in columns.items() if _is_given(record[name])}
        published, midnight = self._when(values.get("published"), values.get("clock"))
        tickers = _tickers(values.get("tickers") or _cashtags(record) or self._options.ticker or ())
        if "top1" in columns:
            titles = [_without_bytes_wrapper(_text(values, role)) for role in values if _WIDE_COLUMN.fullmatch(role)]
            return [Document("", published, title, tickers=tickers, midnight=midnight) for title in titles]
        title, abstract, body = (_text(values, role) for role in TEXT_FIELDS)
        triple = _triple(values, fold(columns["actor"]) == "actor") if "action" in values else None
        if triple:
            # The record's own headline is kept in the abstract, since spans point into the title.
            title, abstract = " ".join(filter(None, triple)), "\n".join(filter(None, (title, abstract)))
        if not (title or abstract or body):
            raise ValueError(_NO_TEXT)
        if len(title) + len(abstract) + len(body) > MAX_RECORD:
            raise ValueError(line_fault(title + abstract + body))
        language = _text(values, "language") or None
        identifier = str(values.get("id", "")).strip()
        trees = values.get("conllu")
        return [Document(identifier, published, title, abstract, body, tickers, triple, trees, language, midnight)]

    def _when(self, value: object, clock: object) -> tuple[str | None, str | None]:
        if value is None:
            return None, None
        if isinstance(value, dict | list):
            raise ValueError("the date is a list or an object")
        if clock and ":" not in str(value) and re.match(r"\s*\d{1,2}:\d\d", str(clock)):
            value = f"{self._dates.read(value).date()} {clock}"
        return self._published(value)

    def _read_published(self, value: object) -> tuple[str, str | None]:
        published = as_published(self._dates.read(value), self._zone)
        if published is None:
            raise _NeedsZone(value)
        return published


class _NeedsZone(Exception):
    pass


def _is_given(value: object) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None and value == value  # NaN is not


def _text(values: Mapping[str, Any], role: str) -> str:
    value = values.get(role, "")
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n".join(value)
    if not isinstance(value, str):
        raise ValueError(f"the {role} is not text")
    return value


def _triple(values: Mapping[str, Any], by_meaning: bool) -> list[str]:
    """A ready-made event, to be read from left to right. `by_meaning`: the first column is the actor, as in ours."""
    first, action, last = (_text(values, role).strip() for role in _SLOTS)
    return list(stated_triple(first, action, last, by_meaning, values.get("negated"), values.get("modality")))


def _without_bytes_wrapper(title: str) -> str:
    """Kaggle's file holds Python's b'...' spelling of most headlines."""
    if not title.startswith(("b'", 'b"')):
        return title
    try:
        return ast.literal_eval(title).decode(errors="replace")
    except SyntaxError, ValueError, AttributeError:
        return title[2:].removesuffix(title[1])


def _cashtags(record: Mapping[str, Any]) -> list[Any]:
    """Those of a tweet as Twitter's API gives it."""
    entities = record.get("entities")
    symbols = entities.get("symbols") if isinstance(entities, dict) else None
    return [symbol.get("text") for symbol in symbols if isinstance(symbol, dict)] if isinstance(symbols, list) else []


def _tickers(value: Any) -> list[str]:
    """From a list, a list of objects, or text such as `AAPL, MSFT` and `['AAPL', 'MSFT']`."""
    symbols: list[str] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if isinstance(item, dict):
            item = item.get(find_columns(item, {"ticker": (*TICKER_COLUMNS, "name")}).get("ticker"))
        for part in re.split(r"""[,;|'"\[\]{}]""", re.sub(r": +", ":", "" if item is None else str(item))):
            symbols += [part.strip()] if _ONE_TICKER.fullmatch(part.strip()) else part.split()
    return list(dict.fromkeys(filter(None, map(clean_ticker, symbols))))
