"""Trained entity and relation vectors, by id, ticker or name. Opening them needs neither torch nor PyKEEN."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from kgevent.errors import KgeventError
from kgevent.kb.graph import Entity
from kgevent.kb.lookup import EntityFinder
from kgevent.kb.vocabulary import stated_relations
from kgevent.store import files
from kgevent.store.outputs import output_folder

VECTOR_FILES = ["names.json", "vectors.safetensors"]


@dataclass(frozen=True, eq=False)
class EntityVectors(EntityFinder):
    """`entities` is (len(records), dim) and `relations` is (len(relation_labels), dim), both float32.

    `reciprocals` lead from a tail to its heads. Vectors that the first release saved have none.
    """

    records: list[Entity]
    entities: np.ndarray
    relation_labels: dict[str, str]
    relations: np.ndarray
    reciprocals: np.ndarray | None = None

    @classmethod
    def load(cls, folder: str | Path) -> "EntityVectors":
        folder = Path(folder)
        names = files.read_json(folder / "names.json")
        with files.reading(folder / "vectors.safetensors"):
            tables = files.read_tensors(folder / "vectors.safetensors")
            records = [Entity(*fields) for fields in names["entities"]]
            return cls(records, tables["entities"], names["relations"], tables["relations"], tables.get("reciprocals"))

    def save(self, folder: str | Path) -> None:
        with output_folder(folder, "a folder of entity vectors", lambda _: VECTOR_FILES) as partial:
            named = [entity[: Entity._fields.index("description")] for entity in self.records]
            files.write_json(partial / "names.json", {"entities": named, "relations": self.relation_labels})
            tables = {"entities": self.entities, "relations": self.relations, "reciprocals": self.reciprocals}
            files.write_tensors(
                partial / "vectors.safetensors", {name: table for name, table in tables.items() if table is not None}
            )

    def scores(self, rows: np.ndarray, relations: np.ndarray, heads: bool = False) -> np.ndarray:
        """(n, entities): how well each entity fits as the tail of these rows and relations, or else as their head."""
        table = self.relations if not heads else -self.relations if self.reciprocals is None else self.reciprocals
        aims = self.entities[rows] + table[relations]
        squares = np.square(aims).sum(1)[:, None] - 2 * aims @ self.entities.T + np.square(self.entities).sum(1)
        return np.asarray(-np.sqrt(squares.clip(0)))

    @cached_property
    def ids(self) -> list[str]:
        return [entity.id for entity in self.records]

    @cached_property
    def relation_ids(self) -> list[str]:
        return list(self.relation_labels)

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
    def _relation_rows(self) -> dict[str, int]:
        rows = {id: row for row, id in enumerate(self.relation_labels)}
        stated = stated_relations(self.relation_labels).items()
        by_predicate = {predicate: rows[id] for predicate, (id, *_) in stated if id in rows}
        return by_predicate | {label: rows[id] for id, label in self.relation_labels.items()} | rows
