"""Whole texts with their events, as `Encoder.encode_news` reads them: extracted now, or taken from a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from kgevent.collector import collector_paused
from kgevent.embedding.inputs import READ_COLUMNS, as_table
from kgevent.records import EVENT_SCHEMA, TEXT_FIELDS, Document, to_table
from kgevent.store.workers import Workers

NEWS_COLUMNS = (*READ_COLUMNS, "field", "actor_span", "object_span")
_WORTH_WORKERS = 700_000  # characters


class Parties(NamedTuple):
    """Those of all events, in order. Text t has the parties `bounds[t]` up to `bounds[t + 1]`."""

    events: np.ndarray
    owners: np.ndarray
    bounds: np.ndarray
    texts: list[str]
    roles: list[str]
    effects: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


@dataclass(frozen=True)
class News:
    """Event i of `stored`, which has `NEWS_COLUMNS`, is of text `owners[i]`. Its field starts at `offsets[i]` there."""

    texts: Sequence[str]
    stored: pa.Table
    owners: np.ndarray
    offsets: np.ndarray
    encoded: np.ndarray | None = None  # the network's columns of each event's vector, where a run has them already

    @classmethod
    @collector_paused()
    def extracted(cls, texts: Sequence[str], settings: Mapping[str, Any] | None) -> "News":
        """`settings` are those of `ExtractSettings`. With None, no events are looked for."""
        from kgevent.text.stage import ExtractSettings, find_events

        documents = [Document("text", title=text) for text in texts]
        found = [] if settings is None else find_events(documents, ExtractSettings(**settings))
        events = [event for own in found for event in own or ()]
        owners = np.repeat(np.arange(len(found)), [len(own or ()) for own in found])
        schema = pa.schema([EVENT_SCHEMA.field(name) for name in NEWS_COLUMNS])
        return cls(texts, to_table(events, schema), owners, np.zeros_like(owners))

    @classmethod
    def of_documents(
        cls, documents: pa.Table, events: pa.Table, owners: np.ndarray, fields: Sequence[str] | None
    ) -> "News":
        """Each text is the `fields` that were extracted, a line for each."""
        parts = read_fields(documents, fields)
        lengths = np.array([[len(part) + bool(part) for part in own] for own in parts]).reshape(-1, len(TEXT_FIELDS))
        columns = pc.index_in(events["field"], pa.array(TEXT_FIELDS)).to_numpy()
        offsets = (lengths.cumsum(axis=1) - lengths)[owners, columns]
        return cls(["\n".join(filter(None, own)) for own in parts], events.select(NEWS_COLUMNS), owners, offsets)

    @cached_property
    def events(self) -> pa.Table:
        return as_table(self.stored, details=True)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """A row for each event -> their sum for each text."""
        count = len(self.owners)
        pooling = csr_array((np.ones(count, np.float32), (self.owners, np.arange(count))), (len(self.texts), count))
        return np.asarray(pooling @ values)

    @cached_property
    def slot_spans(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        return {slot: _edges(self.stored[f"{slot}_span"], self.offsets) for slot in ("actor", "object")}

    @cached_property
    def parties(self) -> Parties:
        events = pc.list_parent_indices(self.stored["parties"]).to_numpy()
        parties, owners = pc.list_flatten(self.stored["parties"]).combine_chunks(), self.owners[events]
        return Parties(
            events,
            owners,
            np.searchsorted(owners, np.arange(len(self.texts) + 1)),
            parties.field("text").to_pylist(),
            parties.field("role").to_pylist(),
            parties.field("effect").to_numpy().astype(np.float32),
            *_edges(parties.field("span"), self.offsets[events]),
        )


def extracted(parts: Sequence[Sequence[str]], settings: Mapping[str, Any] | None) -> Iterator[News]:
    """The distinct texts of each part with their events, found on all cores where that pays."""
    from kgevent.text.extractor import prepare

    is_large = settings is not None and sum(len(text) for part in parts for text in part) > _WORTH_WORKERS
    if is_large:
        prepare((settings or {}).get("parser", "spacy"))
    distinct = (list(dict.fromkeys(part)) for part in parts)
    return Workers(None if is_large else 1).map(partial(News.extracted, settings=settings), distinct)


def read_fields(documents: pa.Table, fields: Sequence[str] | None) -> list[list[str]]:
    """Each document's `TEXT_FIELDS`, with those that are not extracted left empty."""
    rows = []
    for texts in zip(*(documents[field].to_pylist() for field in TEXT_FIELDS), strict=True):
        chosen = fields or [field for field, text in zip(TEXT_FIELDS, texts, strict=True) if text.strip()][:1]
        rows.append([text if field in chosen else "" for field, text in zip(TEXT_FIELDS, texts, strict=True)])
    return rows


def _edges(spans: pa.Array | pa.ChunkedArray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    first, last = (pc.list_element(spans, end).fill_null(-1).to_numpy() + offsets for end in (0, 1))
    return first, last
