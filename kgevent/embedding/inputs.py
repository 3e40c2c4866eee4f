"""Events, tuples and stored shards, reduced to the columns that an encoder reads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import count
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.errors import KgeventError
from kgevent.records import EVENT_SCHEMA, Event, in_reading_order, is_triple
from kgevent.text.rules.triples import event_from_triple, stated_triple

# Never the surface action, the voice or the date: so every wording of one fact gets the same vector.
SLOTS = ("actor", "predicate", "object")
COLUMNS = (*SLOTS, "negated", "modality", "direction")
_OF_VERB = {"modality": "verb_modality", "direction": "verb_direction"}  # a type's own would differ in a bare triple
STORED_COLUMNS = (*COLUMNS, *_OF_VERB.values())
_SCHEMA = pa.schema([EVENT_SCHEMA.field(name) for name in COLUMNS])
_STORED_SCHEMA = pa.schema([EVENT_SCHEMA.field(name) for name in STORED_COLUMNS])
_ACTOR_NAMES = ("actor", "subject")
_ACTION_NAMES = ("predicate", "action", "verb")

Events: TypeAlias = Iterable[Event | Sequence[str | None] | Mapping[str, Any]] | pa.Table


def as_table(events: Events) -> pa.Table:
    """`COLUMNS` of Events, of (actor, action, object) tuples, or of the rows of a table. One alone needs no list."""
    if getattr(events, "ndim", 0) == 2 and hasattr(events, "to_dict"):
        events = events.to_dict("records")
    elif isinstance(events, Event | Mapping) or is_triple(events):
        events = [events]
    if isinstance(events, pa.Table):
        if set(COLUMNS) <= set(events.column_names):
            for name, own in _OF_VERB.items():
                if own in events.column_names:
                    both = (events[column].cast(_SCHEMA.field(name).type) for column in (own, name))
                    events = events.set_column(events.column_names.index(name), name, pc.coalesce(*both))
            return events.select(COLUMNS).cast(_SCHEMA)
        events = events.to_pylist()
    if isinstance(events, str) or not isinstance(events, Iterable):
        raise KgeventError(f"Give a list of events or of (actor, action, object) tuples, not {events!r:.80}.")
    rows = map(attrgetter(*STORED_COLUMNS), map(_as_event, events, count()))
    try:
        return as_table(pa.table(list(zip(*rows, strict=True)) or [()] * len(STORED_COLUMNS), schema=_STORED_SCHEMA))
    except (UnicodeError, pa.ArrowException) as error:
        raise KgeventError(f"An event holds something that is not valid text ({error}).") from error


def _as_event(item: Any, number: int) -> Event:
    if type(item) is not tuple:  # the common case skips the slower checks
        if isinstance(item, Event):
            return item if item.story or (item.verb and item.predicate) else _from_fields(asdict(item))
        if isinstance(item, Mapping) and item.keys() >= set(COLUMNS):
            fields: dict[str, Any] = {name: _text(item[name]) if name in SLOTS else item[name] for name in COLUMNS}
            return Event(**fields, **{own: item[own] for own in _OF_VERB.values() if _text(item.get(own))})
        if isinstance(item, Mapping) and all(item.keys() & names for names in (_ACTOR_NAMES, _ACTION_NAMES)):
            return _from_fields(item)
    try:
        parts = [item] if isinstance(item, str) else item.values() if isinstance(item, dict) else item
        actor, action, object = map(_text, in_reading_order(*parts))
    except (TypeError, ValueError):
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
    return event_from_triple(*stated_triple(actor, action, object, "actor" in fields, *qualifiers))


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None or str(value) in ("nan", "<NA>") else str(value)  # how pandas reads an empty cell


def qualifiers_of(events: pa.Table) -> np.ndarray:
    """float32 (n, 5), 0 or 1: negated, planned, possible, up, down."""
    modality, direction = events["modality"], events["direction"].to_numpy()
    flags = (events["negated"], pc.equal(modality, "planned"), pc.equal(modality, "possible"))
    return np.stack([*(flag.to_numpy() for flag in flags), direction > 0, direction < 0], axis=1).astype(np.float32)
