"""Finds an entity by what a user calls it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from kgevent.kb.graph import NEWS, Entity
from kgevent.kb.names import core_key
from kgevent.tickers import ticker_key


class EntityFinder:
    def __init__(self, records: Sequence[Entity]) -> None:
        self.records = records

    def row(self, name: str | None) -> int | None:
        """The row of an id, a ticker, a label or an alias, in that order. A listed company beats its namesakes."""
        if not name:
            return None
        if name in self._by_id:
            return self._by_id[name]
        if name.isupper() and ticker_key(name) in self._by_ticker:
            return self._by_ticker[ticker_key(name)]
        namesakes = self._by_name.get(core_key(name), [])
        return min(namesakes, key=lambda row: _distance(self.records[row], name), default=None)

    def news_row(self, name: str) -> int | None:
        """The row of a name that the graph lacked and the news supplied. For the slots that the linker left empty."""
        return self._by_id.get(NEWS + core_key(name))

    @cached_property
    def _by_id(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(entity.id for entity in self.records)}

    @cached_property
    def _by_ticker(self) -> dict[str, int]:
        return {ticker_key(ticker): row for row, entity in enumerate(self.records) for ticker in entity.tickers}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, entity in enumerate(self.records):
            for key in filter(None, {core_key(name) for name in (entity.label, *entity.aliases)}):
                rows[key].append(row)
        return rows


def _distance(entity: Entity, name: str) -> tuple[bool, bool, bool]:
    return not entity.tickers, entity.label != name, core_key(entity.label) != core_key(name)
