"""The graph store: entities with their names, and facts with their dates."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.store import files
from kgevent.store.outputs import output_folder
from kgevent.tickers import ticker_key

if TYPE_CHECKING:
    import networkx
    from scipy.sparse import csr_array

NEWS = "NEWS:"  # starts the id of an entity or relation, and the source of a fact, that comes from the user's news
LISTED_TODAY = "A member of a stock index today"  # describes the companies that only the built-in graph tells of
MAX_NEIGHBOURS = 50
ALWAYS, NEVER = np.datetime64("0001-01-01"), np.datetime64("9999-12-31")
GRAPH_FILES = ["entities.parquet", "facts.parquet", "relations.json"]
_INDEX_NAME = re.compile(
    r"\b(index|S&P[ /]?\w*\s?\d{2,4}|Dow Jones \w+ Average|NASDAQ.100|FTSE|[MS]?DAX|CAC.40|Nikkei 225|Russell \d{4}"
    r"|Stoxx|Fortune \d{3,4})\b",
    re.IGNORECASE,
)


class Entity(NamedTuple):
    """`type` is coarse (company, person, country, ...). The entity is linked only between `start` and `end`."""

    id: str
    label: str = ""
    aliases: Sequence[str] = ()
    type: str = ""
    tickers: Sequence[str] = ()
    description: str = ""
    start: str | None = None
    end: str | None = None


class Fact(NamedTuple):
    """Two entity ids and a relation id, with ISO dates where they are known."""

    head: str
    relation: str
    tail: str
    start: str | None = None
    end: str | None = None
    source: str = ""


def cited_events(source: str) -> list[str]:
    """The ids of the events that told of a fact from the news, earliest first."""
    return source.removeprefix(NEWS).split() if source.startswith(NEWS) else []


ENTITY_SCHEMA = pa.schema(
    [(name, pa.list_(pa.string()) if name in ("aliases", "tickers") else pa.string()) for name in Entity._fields]
)
FACT_SCHEMA = pa.schema([(name, pa.int32() if i < 3 else pa.string()) for i, name in enumerate(Fact._fields)])


def table_of(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.Table:
    return pa.table([[row[i] for row in rows] for i in range(len(schema))], schema=schema)


def rows_of(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(65_536):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


class Graph:
    """An immutable graph. `table` holds the facts, as positions in `entities` and in `relations` (id -> label)."""

    def __init__(self, entities: list[Entity], relations: dict[str, str], table: pa.Table) -> None:
        self.entities, self.relations, self.table = entities, relations, table

    @classmethod
    def of(cls, entities: Iterable[Entity] = (), facts: Iterable[Sequence[Any]] = ()) -> "Graph":
        """A graph from records. A fact may be a plain (head, relation, tail) tuple."""
        return cls([], {}, FACT_SCHEMA.empty_table()).extended(entities, facts)

    @classmethod
    def of_rows(cls, entities: list[Entity], relations: dict[str, str], triples: np.ndarray) -> "Graph":
        """A graph of undated facts that are given as positions."""
        details = [pa.nulls(len(triples)), pa.nulls(len(triples)), pa.repeat("", len(triples))]
        return cls(entities, relations, pa.table([*triples.T, *details], schema=FACT_SCHEMA))

    @classmethod
    def load(cls, folder: str | Path) -> "Graph":
        folder = Path(folder)
        entities = files.read_parquet(folder / "entities.parquet", Entity._fields)
        relations = files.read_json(folder / "relations.json")
        return cls(list(map(Entity._make, rows_of(entities))), relations, files.read_parquet(folder / "facts.parquet"))

    def save(self, folder: str | Path) -> None:
        with output_folder(folder, "a saved graph", lambda _: GRAPH_FILES) as partial:
            files.write_parquet(partial / "entities.parquet", table_of(self.entities, ENTITY_SCHEMA))
            files.write_parquet(partial / "facts.parquet", self.table)
            files.write_json(partial / "relations.json", self.relations)

    @cached_property
    def rows(self) -> dict[str, int]:
        """Entity id -> position in `entities`."""
        return {entity.id: row for row, entity in enumerate(self.entities)}

    @cached_property
    def holders(self) -> dict[str, list[str]]:
        """`ticker_key` -> the ids of the entities that have that ticker."""
        holders: dict[str, list[str]] = {}
        for entity in self.entities:
            for key in set(map(ticker_key, entity.tickers)):
                holders.setdefault(key, []).append(entity.id)
        return holders

    @cached_property
    def triples(self) -> np.ndarray:
        """(facts, 3) positions of head, relation and tail."""
        return np.stack([self.table[name].to_numpy() for name in Fact._fields[:3]], axis=1).astype(np.int64)

    @cached_property
    def degrees(self) -> np.ndarray:
        return np.bincount(self.triples[:, ::2].ravel(), minlength=len(self.entities))

    def entity(self, id: str) -> Entity:
        return self.entities[self.rows[id]]

    def label(self, id: str) -> str:
        """The label of an entity or a relation, or else its id."""
        return (self.entity(id).label if id in self.rows else self.relations.get(id)) or id

    def facts(self) -> Iterator[Fact]:
        entities, relations = self.entities, list(self.relations)
        for head, relation, tail, *rest in rows_of(self.table):
            yield Fact(entities[head].id, relations[relation], entities[tail].id, *rest)

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Each pair of different entities that a fact joins, both ways round, in order."""
        heads, _, tails = self.triples[self.triples[:, 0] != self.triples[:, 2]].T
        size = max(1, len(self.entities))
        return np.divmod(np.unique(np.concatenate([heads * size + tails, tails * size + heads])), size)

    def neighbours(self, row: int) -> frozenset[int]:
        """The positions of the entities that share a fact with the one at `row`."""
        first, last = np.searchsorted(self._pairs[0], (row, row + 1))
        return frozenset(self._pairs[1][first:last].tolist())

    def adjacency(self) -> "csr_array":
        """Symmetric (entities, entities) matrix of float32, with 1 where a fact joins two different entities."""
        from scipy.sparse import csr_array

        return csr_array((np.ones(len(self._pairs[0]), np.float32), self._pairs), shape=(len(self.entities),) * 2)

    def to_networkx(self) -> "networkx.MultiDiGraph":
        import networkx

        network = networkx.MultiDiGraph()
        network.add_nodes_from((entity.id, entity._asdict()) for entity in self.entities)
        network.add_edges_from((fact.head, fact.tail, {"fact": fact}) for fact in self.facts())
        return network

    def extended(self, entities: Iterable[Entity], facts: Iterable[Sequence[Any]]) -> "Graph":
        """This graph with more in it. An id that only a fact mentions becomes an entity with itself as its label."""
        known = {entity.id: entity for entity in self.entities}
        for entity in entities:
            known.setdefault(entity.id, entity)
        added, relations = [Fact(*fact) for fact in facts], dict(self.relations)
        for fact in added:
            relations.setdefault(fact.relation, fact.relation.removeprefix(NEWS))
            known.update((id, Entity(id, id)) for id in (fact.head, fact.tail) if id not in known)
        row, relation_row = ({id: i for i, id in enumerate(ids)} for ids in (known, relations))
        numbered = [(row[fact.head], relation_row[fact.relation], row[fact.tail], *fact[3:]) for fact in added]
        return Graph(list(known.values()), relations, pa.concat_tables([self.table, table_of(numbered, FACT_SCHEMA)]))

    @cached_property
    def starts(self) -> np.ndarray:
        """Each fact's start as datetime64[D], or `ALWAYS`."""
        dates = self.table["start"].combine_chunks().dictionary_encode(null_encoding="encode")
        return _days(dates.dictionary.to_pylist())[dates.indices.to_numpy()]

    def entity_starts(self) -> np.ndarray:
        return _days([entity.start for entity in self.entities])

    @cached_property
    def _is_index(self) -> np.ndarray:
        return np.array([_is_index(entity) for entity in self.entities], dtype=bool)

    @cached_property
    def known_from(self) -> np.ndarray:
        """The first day on which each fact could be known, as datetime64[D]: the one rule on time for graphs.

        That is its start, or the start of one of its entities if that is later. An undated fact has `ALWAYS`.
        Undated index membership has `NEVER`, since today's members are the companies that went on to succeed.
        """
        starts = np.where(
            (self.starts == ALWAYS) & self._is_index[self.triples[:, ::2]].any(axis=1), NEVER, self.starts
        )
        return np.maximum(starts, self.entity_starts()[self.triples[:, ::2]].max(axis=1))

    def as_of(self, date: str | None) -> "Graph":
        """What could have been known on `date`: no later entity, fact or end date, and no undated index membership.

        Facts that had ended by then stay, with their end dates.
        """
        if date is None:
            return self
        date = date[:10]
        ends = pc.if_else(pc.less_equal(self.table["end"], date), self.table["end"], None)
        entities = [entity._replace(end=None) if (entity.end or "") > date else entity for entity in self.entities]
        known = Graph(entities, self.relations, self.table.set_column(Fact._fields.index("end"), "end", ends))
        started = np.array([(entity.start or "") <= date for entity in entities], dtype=bool)
        facts = self.known_from <= np.datetime64(date)
        in_facts = np.bincount(self.triples[facts, ::2].ravel(), minlength=len(entities)) > 0
        return known.select(started & (in_facts | ~self._is_index), facts)

    def without_news(self) -> "Graph":
        from_news = _mask(pc.starts_with(self.table["source"], NEWS))
        own = np.array([not entity.id.startswith(NEWS) for entity in self.entities], dtype=bool)
        return self if own.all() and not from_news.any() else self.select(own, ~from_news)

    def subgraph(self, ids: Iterable[str | None], max_neighbours: int = MAX_NEIGHBOURS) -> "Graph":
        """These entities, the facts among them, and up to `max_neighbours` other facts of each.

        A hub keeps its best-connected neighbours. Unknown ids are skipped.
        """
        chosen = np.zeros(len(self.entities), dtype=bool)
        chosen[[self.rows[id] for id in set(ids) if id is not None and id in self.rows]] = True
        heads, tails = self.triples[:, 0], self.triples[:, 2]
        keep = chosen[heads] & chosen[tails]
        outward = np.flatnonzero(chosen[heads] != chosen[tails])
        inner = np.where(chosen[heads], heads, tails)[outward]
        outer = np.where(chosen[heads], tails, heads)[outward]
        order = np.lexsort((-self.degrees[outer], inner))
        taken = order[np.arange(len(order)) - np.searchsorted(inner[order], inner[order]) < max_neighbours]
        keep[outward[taken]] = chosen[outer[taken]] = True
        return self.select(chosen, keep)

    def select(self, entities: np.ndarray, facts: np.ndarray | bool = True) -> "Graph":
        """The part that two masks pick, less the facts that lose an entity and the relations that lose every fact."""
        keep = facts & entities[self.triples[:, ::2]].all(axis=1)
        heads, relations, tails = self.triples[keep].T
        used, relations = np.unique(relations, return_inverse=True)
        new_row, labelled = np.cumsum(entities) - 1, list(self.relations.items())
        columns = [new_row[heads], relations, new_row[tails], *self.table.filter(keep).columns[3:]]
        kept = [self.entities[row] for row in np.flatnonzero(entities)]
        return Graph(kept, dict(labelled[i] for i in used), pa.table(columns, schema=FACT_SCHEMA))


def _days(dates: list[str | None]) -> np.ndarray:
    return np.array([date[:10] if date else "0001-01-01" for date in dates], dtype=ALWAYS.dtype)


def _mask(flags: pa.ChunkedArray) -> np.ndarray:
    return flags.fill_null(False).to_numpy().astype(bool)


def _is_index(entity: Entity) -> bool:
    if entity.type in ("company", "person", "country") or entity.id.startswith(NEWS):
        return False
    return entity.type == "index" or bool(_INDEX_NAME.search(entity.label))
