"""A graph's facts as they were known on the day of an event, so that no later fact decides a link."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import compress

import numpy as np

from kgevent.kb.graph import ALWAYS, NEVER, Graph

CACHED = 100_000


class Timeline:
    """The graph as it stood on `day`, which `move_to` sets. With no day, as for undated news, all of it counts.

    A graph may gain facts every day, so a fact counts from the first of a month, on or after its start.
    `consulted` notes any answer that might be different on another day.
    """

    def __init__(self, graph: Graph) -> None:
        self.day: str | None = None
        self.consulted = False
        months = (graph.known_from - np.timedelta64(1, "D")).astype("datetime64[M]") + np.timedelta64(1, "M")
        counts_from = np.where(graph.known_from == NEVER, NEVER, months.astype(ALWAYS.dtype))
        heads, relations, tails = graph.triples.T
        self._relations, self._first_uses = graph.relations, np.full(len(graph.relations), NEVER)
        np.minimum.at(self._first_uses, relations, counts_from)
        order = np.argsort(np.concatenate([heads, tails]), kind="stable")
        self._others, self._days = np.concatenate([tails, heads])[order], np.tile(counts_from, 2)[order]
        self._bounds = np.concatenate([[0], np.cumsum(graph.degrees)]).tolist()
        self._changing = set(graph.triples[counts_from > ALWAYS, ::2].ravel().tolist())
        self._starts = {row: entity.start for row, entity in enumerate(graph.entities) if entity.start}
        self._changes = sorted({str(ALWAYS), *map(str, np.unique(counts_from)), *self._starts.values()})
        self._last_change = lru_cache(CACHED)(lambda date: self._changes[bisect_right(self._changes, date) - 1])

    def move_to(self, published: str | None) -> None:
        """Days between two changes of the graph are one day here, so that they share their caches."""
        self.day = self._last_change(published[:10]) if published else None

    def has_started(self, row: int) -> bool:
        self.consulted |= row in self._starts
        return self.day is None or self._starts.get(row, "") <= self.day

    def hides_entities(self) -> bool:
        """Whether some entities may not have started yet."""
        self.consulted |= bool(self._starts)
        return bool(self._starts and self.day)

    def other_ends(self, row: int) -> list[int]:
        """For each fact of an entity, the entity at its other end."""
        facts = slice(self._bounds[row], self._bounds[row + 1])
        self.consulted |= row in self._changing
        if self.day and row in self._changing:
            return self._others[facts][self._days[facts] <= np.datetime64(self.day)].tolist()
        return self._others[facts].tolist()

    def relations(self) -> dict[str, str]:
        """The ids and labels of the relations that some fact uses."""
        self.consulted = True
        used = self._first_uses <= (np.datetime64(self.day) if self.day else NEVER)
        return dict(compress(self._relations.items(), used))

    def cached[Key, Value](self, function: Callable[[Key], Value]) -> Callable[[Key], Value]:
        """`function`, with each result kept for all days, or for its own day if it consulted this timeline."""
        return _Results(self, function).__getitem__


class _Results[Key, Value](dict[Key, Value]):
    def __init__(self, timeline: Timeline, function: Callable[[Key], Value]) -> None:
        self._timeline, self._function = timeline, function
        self._by_day: dict[tuple[str | None, Key], Value] = {}

    def __missing__(self, key: Key) -> Value:
        timeline = self._timeline
        if (timeline.day, key) in self._by_day:
            timeline.consulted = True
            return self._by_day[timeline.day, key]
        if len(self) + len(self._by_day) >= CACHED:
            self.clear()
            self._by_day.clear()
        was_consulted, timeline.consulted = timeline.consulted, False
        value = self._function(key)
        if timeline.consulted:
            self._by_day[timeline.day, key] = value
        else:
            self[key] = value
        timeline.consulted |= was_consulted
        return value
