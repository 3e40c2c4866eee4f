"""The records that pass between stages, and their Parquet schemas."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from dataclasses import field as dataclass_field
from hashlib import blake2b
from typing import Any, TypedDict

import pyarrow as pa

Span = tuple[int, int]
RESULT_TYPES = ("earnings", "surprise", "guidance")
TEXT_FIELDS = ("title", "abstract", "body")
HEADLINE_LENGTH = 200  # of a text that stands in for a title
_MODALS = {"planned": "will ", "possible": "may "}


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
    midnight: str | None = None  # the UTC time, if the source wrote the date as midnight; it is not stored
    position: int | None = dataclass_field(default=None, compare=False)  # of its record in its file or table, from 0

    def __post_init__(self) -> None:
        self.id = self.id or self._default_id()

    def _default_id(self) -> str:
        return digest(self.published, self.title, self.abstract, self.body)

    def stored_keys(self) -> list[str]:
        """The keys under which a run may hold this record. The first release stored midnight as a time."""
        if self.midnight is None:
            return [self.key()]
        timed = replace(self, id="" if self.id == self._default_id() else self.id, published=self.midnight)
        return [self.key(), timed.key()]

    def key(self) -> str:
        """Equal only for the same record. Ids are not enough: sources reuse them."""
        return digest(self.id, self.published, self.title, self.abstract, self.body, *self.tickers)


class Party(TypedDict):
    """Somebody whom an event concerns. `effect` is +1 if the news is good for them, -1 if bad, and else 0."""

    text: str
    role: str
    span: Span
    effect: int
    entity: str | None
    ticker: str | None
    link: str | None  # what the text is of the entity: "self", "part" or "person"


class Amount(TypedDict):
    text: str
    value: float
    unit: str  # an ISO currency, "percent" or "count"
    span: Span
    measure: str  # such as "profit" or "job"
    per_share: bool
    period: str
    basis: str  # "actual", "estimate", "previous" or "change"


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
    type: str = ""
    parties: Sequence[Party] = ()
    amounts: Sequence[Amount] = ()
    # What the verb alone says, where `modality` and `direction` are those of the type: a bid is only a possible deal.
    verb_modality: str | None = None
    verb_direction: int | None = None
    thread: str | None = None  # equal for the reports of one deal or case
    # Of the event's record, for `kgevent.extract`. A run keeps them with its documents.
    position: int | None = dataclass_field(default=None, compare=False)
    headline: str = dataclass_field(default="", compare=False)
    tickers: Sequence[str] = dataclass_field(default=(), compare=False)

    def __post_init__(self) -> None:
        if self.voice == "passive":
            self.make_passive()

    def make_passive(self) -> None:
        self.voice, self.action = "passive", PassiveAction(self.action)
        self.action.triple = self.triple

    @property
    def triple(self) -> tuple[str, str, str]:
        """The fact in the active voice, such as ("Norvale", "will not buy", "Brightwell"). It reads back as itself."""
        return self.actor, worded_action(self.predicate, self.negated, self.verb_modality or self.modality), self.object


class PassiveAction(str):
    """A passive event's `action`, which remembers the event's `triple`.

    Roles go by meaning, so `(event.actor, event.action, event.object)` spells "Norvale bought by Brightwell" where
    Norvale is the buyer. The memory tells such a tuple from one that was written to be read from left to right.
    """

    triple = ("", "", "")


def is_triple(value: Any) -> bool:
    """Whether this has the shape of one (actor, action, object)."""
    return isinstance(value, tuple) and len(value) == 3 and all(isinstance(part, str | None) for part in value)


def in_reading_order(first: Any, action: Any, last: Any) -> tuple[Any, Any, Any]:
    """A triple as it is read from left to right, even if it was made from the fields of a passive event."""
    if isinstance(action, PassiveAction) and action.triple[::2] == (first, last):
        return action.triple
    return first, action, last


def worded_action(predicate: str, negated: bool, modality: str) -> str:
    """An action in the active voice: "buy", "not buy", "will buy" or "may not buy"."""
    return predicate and f"{_MODALS.get(modality, '')}{'not ' * negated}{predicate}"


_STRINGS, _SPAN = pa.list_(pa.string()), pa.list_(pa.int32())
_COLUMN_TYPES = {
    **dict.fromkeys(("tickers", "triple", "modifiers"), _STRINGS),
    **dict.fromkeys(("actor_span", "action_span", "object_span", "span"), _SPAN),
    **dict.fromkeys(("negated", "repeat", "per_share"), pa.bool_()),
    **dict.fromkeys(("direction", "verb_direction", "effect"), pa.int8()),
    **dict.fromkeys(("confidence", "value"), pa.float64()),
    "sentence": pa.int32(),
    "position": pa.int64(),
}


def _schema(record: type, *unstored: str) -> pa.Schema:
    return pa.schema([(name, _column_type(name)) for name in record.__annotations__ if name not in unstored])


def _column_type(name: str) -> pa.DataType:
    if name in ("parties", "amounts"):
        return pa.list_(pa.struct(_schema(Party if name == "parties" else Amount)))
    return _COLUMN_TYPES.get(name, pa.string())


DOCUMENT_SCHEMA = _schema(Document, "midnight")
EVENT_SCHEMA = _schema(Event, "position", "headline", "tickers")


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
        for part in (*event.parties, *event.amounts):
            part["span"] = (part["span"][0], part["span"][1])
    return events
