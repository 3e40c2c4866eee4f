"""An encoder's own copy of the graph, so that stored events, new events and tuples all link alike."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from kgevent.embedding.inputs import SLOTS
from kgevent.kb.graph import Graph, rows_of
from kgevent.kb.linker import Claim, Linker
from kgevent.kb.vectors import EntityVectors
from kgevent.records import Event


class GraphLinks:
    """The link table has a row of zeros, then the entities of `vectors`, its relations, and its relations reversed."""

    def __init__(self, graph: Graph, vectors: EntityVectors | None = None) -> None:
        self.graph, self.vectors = graph, vectors

    @classmethod
    def load(cls, folder: Path, with_vectors: bool) -> "GraphLinks":
        vectors = EntityVectors.load(folder / "entities") if with_vectors else None
        return cls(Graph.load(folder / "graph"), vectors)

    def save(self, folder: Path) -> None:
        self.graph.save(folder / "graph")
        if self.vectors is not None:
            self.vectors.save(folder / "entities")

    def __reduce__(self) -> tuple[type, tuple]:
        return GraphLinks, (self.graph, self.vectors)

    @cached_property
    def _linker(self) -> Linker:
        return Linker(self.graph)

    def link(self, events: pa.Table) -> tuple[list[Event], list[Claim | None]]:
        """Links from the three slots alone. A document's tickers would make one fact's vector vary with its source."""
        linked = [
            Event(actor=actor, action=predicate, predicate=predicate, object=object)
            for actor, predicate, object in rows_of(events.select(SLOTS))
        ]
        return linked, self._linker.link(linked)

    def rows(self, events: pa.Table) -> np.ndarray:
        """(n, 3) rows of the link table."""
        vectors, rows = self.vectors, np.zeros((len(events), 3), dtype=np.int64)
        if vectors is None:
            return rows
        relations = {id: 1 + len(vectors.records) + row for row, id in enumerate(vectors.relation_ids)}

        def entity_row(id: str | None, name: str) -> int:
            row = vectors.row(id) if id else vectors.news_row(name) if name else None
            return 0 if row is None else 1 + row

        for number, (event, claim) in enumerate(zip(*self.link(events), strict=True)):
            relation = 0
            if claim and claim.relation in relations:
                relation = relations[claim.relation] + len(relations) * (claim.head_label != event.actor)
            actor, object = entity_row(event.actor_entity, event.actor), entity_row(event.object_entity, event.object)
            rows[number] = actor, relation, object
        return rows
