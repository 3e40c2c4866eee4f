"""The records that pass between stages, and their Parquet schemas."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from hashlib import blake2b
from typing import Any

import pyarrow as pa

Span = tuple[int, int]
TEXT_FIELDS = ("title", "abstract", "body")


def digest(*parts: object) -> str:
    """Sixteen hex digits that are the same in every process and on every machine."""
    return blake2b("\x1f".join(map(str, parts)).encode(errors="replace"), digest_size=8).hexdigest()


@dataclass(slots=True)
class Document:
    """One news item. `published` is a bare date, a UTC time, or None: its form records its precision."""

    id: str = ""
    published: str | None = None
    title: str = ""
    abstract: str = ""
    body: str = ""
    tickers: Sequence[str] = ()
    triple: Sequence[str] | None = None  # a ready-made (actor, action, object); `title` holds the three, joined
    conllu: str | None = None  # ready-made trees of `title`
    language: str | None = None  # as the source states it

    def __post_init__(self) -> None:
        self.id = self.id or digest(self.published, self.title, self.abstract, self.body)

    def key(self) -> str:
        """Equal only for the same record. Ids are not enough: sources reuse them."""
        return digest(self.id, self.published, self.title, self.abstract, self.body, *self.tickers)


@dataclass(slots=True)
class Event:
    """Who did what to whom. docs/python.md describes every field."""

    id: str = ""
    doc_id: str = ""
    published: str | None = None
    actor: str = ""
    action: str = ""
    object: str = ""
    verb: str = ""
    predicate: str = ""
    voice: str = "active"
    negated: bool = False
    modality: str = "stated"
    source: str = ""
    modifiers: Sequence[str] = ()
    direction: int = 0
    actor_class: str = ""
    action_class: str = ""
    object_class: str = ""
    confidence: float = 1.0
    field: str = "title"
    sentence: int = 0
    actor_span: Span | None = None
    action_span: Span | None = None
    object_span: Span | None = None
    story: str = ""  # equal for reports of one fact
    repeat: bool = False  # the story was reported shortly before
    actor_entity: str | None = None
    object_entity: str | None = None
    actor_ticker: str | None = None
    object_ticker: str | None = None
    relation: str | None = None  # the graph relation that the action states


_STRINGS, _SPAN = pa.list_(pa.string()), pa.list_(pa.int32())
_COLUMN_TYPES = {
    **dict.fromkeys(("tickers", "triple", "modifiers"), _STRINGS),
    **dict.fromkeys(("actor_span", "action_span", "object_span"), _SPAN),
    **dict.fromkeys(("negated", "repeat"), pa.bool_()),
    "direction": pa.int8(),
    "sentence": pa.int32(),
    "confidence": pa.float64(),
}


def _schema(record: type) -> pa.Schema:
    return pa.schema([(field.name, _COLUMN_TYPES.get(field.name, pa.string())) for field in fields(record)])


DOCUMENT_SCHEMA = _schema(Document)
EVENT_SCHEMA = _schema(Event)


def to_table(records: Sequence[Any], schema: pa.Schema = EVENT_SCHEMA) -> pa.Table:
    return pa.table({name: [getattr(record, name) for record in records] for name in schema.names}, schema=schema)


def _rows(table: pa.Table, schema: pa.Schema) -> Iterable[dict[str, Any]]:
    return table.select([name for name in schema.names if name in table.column_names]).to_pylist()


def to_documents(table: pa.Table) -> list[Document]:
    return [Document(**row) for row in _rows(table, DOCUMENT_SCHEMA)]


def to_events(table: pa.Table) -> list[Event]:
    events = [Event(**row) for row in _rows(table, EVENT_SCHEMA)]
    for event in events:
        for name in ("actor_span", "action_span", "object_span"):
            if span := getattr(event, name):
                setattr(event, name, tuple(span))
    return events
