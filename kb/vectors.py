"""Trained entity and relation vectors, by id, ticker or name. Opening them needs neither torch nor PyKEEN."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from kgevent.errors import KgeventError
from kgevent.kb.graph import NEWS, Entity
from kgevent.kb.names import core_key
from kgevent.kb.vocabulary import stated_relations
from kgevent.store import files
from kgevent.store.outputs import output_folder
from kgevent.tickers import ticker_key

VECTOR_FILES = ["names.json", "vectors.safetensors"]


@dataclass(frozen=True, eq=False)
class EntityVectors:
    """`entities` is (len(records), dim) and `relations` is (len(relation_labels), dim), both float32."""

    records: list[Entity]
    entities: np.ndarray
    relation_labels: dict[str, str]
    relations: np.ndarray

    @classmethod
    def load(cls, folder: str | Path) -> "EntityVectors":
        folder = Path(folder)
        names = files.read_json(folder / "names.json")
        with files.reading(folder / "vectors.safetensors"):
            tables = files.read_tensors(folder / "vectors.safetensors")
            records = [Entity(*fields) for fields in names["entities"]]
            return cls(records, tables["entities"], names["relations"], tables["relations"])

    def save(self, folder: str | Path) -> None:
        with output_folder(folder, "a folder of entity vectors", lambda _: VECTOR_FILES) as partial:
            named = [entity[: Entity._fields.index("description")] for entity in self.records]
            files.write_json(partial / "names.json", {"entities": named, "relations": self.relation_labels})
            files.write_tensors(
                partial / "vectors.safetensors", {"entities": self.entities, "relations": self.relations}
            )

    @cached_property
    def ids(self) -> list[str]:
        return [entity.id for entity in self.records]

    @cached_property
    def relation_ids(self) -> list[str]:
        return list(self.relation_labels)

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

    def __contains__(self, name: str) -> bool:
        return self.row(name) is not None

    def __getitem__(self, name: str) -> np.ndarray:
        row = self.row(name)
        if row is None:
            raise KgeventError(f"No entity with the id, ticker or name {name!r} has a vector. Add it with --kb.")
        return self.entities[row]

    def relation(self, name: str | None) -> np.ndarray | None:
        """The vector of a relation's id or label, or of the relation that a predicate states."""
        row = self._relation_rows.get(name or "")
        return None if row is None else self.relations[row]

    @cached_property
    def _by_id(self) -> dict[str, int]:
        return {id: row for row, id in enumerate(self.ids)}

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

    @cached_property
    def _relation_rows(self) -> dict[str, int]:
        rows = {id: row for row, id in enumerate(self.relation_labels)}
        stated = stated_relations(self.relation_labels).items()
        by_predicate = {predicate: rows[id] for predicate, (id, *_) in stated if id in rows}
        return by_predicate | {label: rows[id] for id, label in self.relation_labels.items()} | rows


def _distance(entity: Entity, name: str) -> tuple[bool, bool, bool]:
    return not entity.tickers, entity.label != name, core_key(entity.label) != core_key(name)
