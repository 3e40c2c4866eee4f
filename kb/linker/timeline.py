"""A graph's facts as they were known on a day, so that no later fact decides a link."""

from bisect import bisect_right
from functools import lru_cache
from itertools import compress

import numpy as np

from kgevent.kb.graph import ALWAYS, NEVER, Graph


class Timeline:
    """The days on which the graph changes for the linker. It keeps its caches from one to the next.

    A graph may gain facts every day, so a fact counts from the first of a month, on or after its start.
    """

    def __init__(self, graph: Graph) -> None:
        months = (graph.known_from - 1).astype("datetime64[M]") + 1
        counts_from = np.where(graph.known_from == NEVER, NEVER, months.astype(ALWAYS.dtype))
        heads, relations, tails = graph.triples.T
        self._relations, self._first_uses = graph.relations, np.full(len(graph.relations), NEVER)
        np.minimum.at(self._first_uses, relations, counts_from)
        order = np.argsort(np.concatenate([heads, tails]), kind="stable")
        self._others, self._days = np.concatenate([tails, heads])[order], np.tile(counts_from, 2)[order]
        self._bounds = np.concatenate([[0], np.cumsum(graph.degrees)]).tolist()
        starts = {entity.start for entity in graph.entities if entity.start}
        self._changes = sorted({str(ALWAYS), *map(str, np.unique(counts_from)), *starts})
        self.last_change = lru_cache(100_000)(self._last_change)

    def _last_change(self, published: str | None) -> str | None:
        """The day since which the graph had stood as it did on this one. None for undated news."""
        return published and self._changes[bisect_right(self._changes, published[:10]) - 1]

    def other_ends(self, row: int, day: str | None) -> list[int]:
        """For each fact of an entity that counts on `day`, the entity at its other end. With no day, all count."""
        facts = slice(self._bounds[row], self._bounds[row + 1])
        return (self._others[facts][self._days[facts] <= np.datetime64(day)] if day else self._others[facts]).tolist()

    def relations(self, day: str | None) -> dict[str, str]:
        """The ids and labels of the relations that a fact had used by `day`."""
        used = self._first_uses <= (np.datetime64(day) if day else NEVER)
        return dict(compress(self._relations.items(), used))
