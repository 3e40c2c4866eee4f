"""Events, tuples and stored shards, reduced to the columns that an encoder reads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from itertools import count
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.errors import KgeventError
from kgevent.records import EVENT_SCHEMA, Event, in_reading_order, is_triple, worded_action
from kgevent.text.rules.triples import event_from_triple, stated_triple

# Never the surface action, the voice or the date: so every wording of one fact gets the same vector.
SLOTS = ("actor", "predicate", "object")
COLUMNS = (*SLOTS, "negated", "modality", "direction")
_OF_VERB = {"modality": "verb_modality", "direction": "verb_direction"}  # a type's own would differ in a bare triple
STORED_COLUMNS = (*COLUMNS, *_OF_VERB.values())
_DETAILS = ("modifiers", "type", "parties", "amounts")
READ_COLUMNS = (*STORED_COLUMNS, *_DETAILS)
_SCHEMA = pa.schema([EVENT_SCHEMA.field(name) for name in COLUMNS])
_ACTOR_NAMES = ("actor", "subject")
_ACTION_NAMES = ("predicate", "action", "verb")

type Events = Iterable[Event | Sequence[str | None] | Mapping[str, Any]] | pa.Table
type Texts = str | Iterable[str | None]


def as_table(events: Events, details: bool = False, types: str = "") -> pa.Table:
    """`COLUMNS` of Events, of (actor, action, object) tuples, or of the rows of a table. One alone needs no list.

    With `details`, also their modifiers, type, parties and amounts, and the type's own modality and direction. An item
    that has none gets those that its words would have in a headline, by the built-in rules and the user's `types`.
    """
    wanted = READ_COLUMNS if details else STORED_COLUMNS
    if getattr(events, "ndim", 0) == 2 and hasattr(events, "to_dict"):
        events = events.to_dict("records")
    elif hasattr(events, "to_dicts"):  # Polars
        events = events.to_dicts()
    elif isinstance(events, Event | Mapping) or is_triple(events):
        events = [events]
    if isinstance(events, pa.Table):
        if {*COLUMNS, *_DETAILS * details} <= set(events.column_names):
            return _selected(events, details)
        events = events.to_pylist()
    if isinstance(events, str) or not isinstance(events, Iterable):
        raise KgeventError(f"Give a list of events or of (actor, action, object) tuples, not {events!r:.80}.")
    items = map(_as_event, events, count())
    try:
        rows = map(attrgetter(*wanted), (_with_details(event, types) for event in items) if details else items)
        schema = pa.schema([EVENT_SCHEMA.field(name) for name in wanted])
        return _selected(pa.table(list(zip(*rows, strict=True)) or [()] * len(wanted), schema=schema), details)
    except (UnicodeError, pa.ArrowException) as error:
        raise KgeventError(f"An event holds something that is not valid text ({error}).") from error


def _selected(events: pa.Table, details: bool) -> pa.Table:
    table = events.select(COLUMNS).cast(_SCHEMA)
    for name, own in _OF_VERB.items():
        if details:
            table = table.append_column(f"type_{name}", table[name])
        if own in events.column_names:
            of_verb = pc.coalesce(events[own].cast(_SCHEMA.field(name).type), table[name])
            table = table.set_column(COLUMNS.index(name), name, of_verb)
    for name in _DETAILS * details:
        table = table.append_column(name, events[name].cast(EVENT_SCHEMA.field(name).type))
    return table


def _with_details(event: Event, types: str) -> Event:
    if event.story or event.parties or event.amounts or event.type:
        return event
    typed = _typed(event.triple, types)
    details: dict[str, Any] = {name: getattr(typed, name) for name in ("type", "parties", "amounts")}
    of_type: dict[str, Any] = {"modality": typed.modality, "direction": typed.direction} if typed.type else {}
    of_verb = {own: getattr(event, own) or getattr(event, name) for name, own in _OF_VERB.items()}
    return replace(event, **details, **of_type, **of_verb)


@lru_cache(20_000)
def _typed(triple: tuple[str, str, str], types: str) -> Event:
    from kgevent.text.ready_made import located_event
    from kgevent.text.semantics.definitions import definitions

    return located_event(triple, " ".join(filter(None, triple)), 0, definitions(types))


def _as_event(item: Any, number: int) -> Event:
    if type(item) is not tuple:  # the common case skips the slower checks
        if isinstance(item, Event):
            return item if item.story or (item.verb and item.predicate) else _from_fields(asdict(item))
        if isinstance(item, Mapping) and item.keys() >= set(COLUMNS):
            fields: dict[str, Any] = {name: _text(item[name]) if name in SLOTS else item[name] for name in COLUMNS}
            fields |= {name: _listed(item[name]) for name in _DETAILS if name in item and name != "type"}
            fields["type"] = _text(item.get("type"))
            return Event(**fields, **{own: item[own] for own in _OF_VERB.values() if _text(item.get(own))})
        if isinstance(item, Mapping) and all(item.keys() & names for names in (_ACTOR_NAMES, _ACTION_NAMES)):
            return _from_fields(item)
    try:
        parts = [item] if isinstance(item, str) else item.values() if isinstance(item, dict) else item
        actor, action, object = map(_text, in_reading_order(*parts))
    except TypeError, ValueError:
        raise KgeventError(
            f"Item {number} is {item!r:.80}, not an event or an (actor, action, object). "
            "For a headline, encode kgevent.extract([headline])."
        ) from None
    return event_from_triple(actor, action, object)


def _from_fields(fields: Mapping[str, Any]) -> Event:
    """An event that was put together by hand, so its action is not yet lemmatised."""
    actor, action, object = (
        next(filter(None, (_text(fields.get(name)) for name in names)), "")
        for names in (_ACTOR_NAMES, _ACTION_NAMES, ("object",))
    )
    qualifiers = fields.get("negated"), _text(fields.get("verb_modality")) or _text(fields.get("modality"))
    event = event_from_triple(*stated_triple(actor, action, object, "actor" in fields, *qualifiers))
    event.modifiers = _listed(fields.get("modifiers")) or event.modifiers
    return event


def _listed(value: Any) -> list:
    """pandas holds a list as an array, and an empty cell as NaN."""
    return list(value) if isinstance(value, list | tuple | np.ndarray) else []


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None or str(value) in ("nan", "<NA>") else str(value)  # how pandas reads an empty cell


def qualifiers_of(events: pa.Table) -> np.ndarray:
    """float32 (n, 5), 0 or 1: negated, planned, possible, up, down."""
    modality, direction = events["modality"], events["direction"].to_numpy()
    flags = (events["negated"], pc.equal(modality, "planned"), pc.equal(modality, "possible"))
    return np.stack([*(flag.to_numpy() for flag in flags), direction > 0, direction < 0], axis=1).astype(np.float32)


def as_texts(texts: Texts, call: str) -> list[str]:
    """One text, or a list or a column of them, in which an empty cell is ""."""
    is_table = getattr(texts, "ndim", 1) != 1 or isinstance(texts, Mapping) or hasattr(texts, "columns")
    if is_table or isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise KgeventError(f"{call} takes a text or a list of texts. Of a table, give one column.")
    cells = [texts] if isinstance(texts, str) else getattr(texts, "to_pylist", lambda: list(texts))()
    for number, cell in enumerate(cells):
        if not isinstance(cell, str) and _text(cell):
            raise KgeventError(f"{call} takes texts, but item {number} is {cell!r:.80}. For events, use encode.")
    return [_text(cell).encode(errors="replace").decode() for cell in cells]


def worded(events: pa.Table) -> list[str]:
    """Each event of a table with details, as a sentence in the active voice."""
    columns = (
        events[name].to_pylist() for name in ("actor", "predicate", "negated", "modality", "object", "modifiers")
    )
    return [
        " ".join(filter(None, (actor, worded_action(*action), object, *modifiers)))
        for actor, *action, object, modifiers in zip(*columns, strict=True)
    ]
