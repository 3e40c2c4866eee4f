"""Collects what the loaders read, and merges it into one graph."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from kgevent.kb import vocabulary
from kgevent.kb.graph import ALWAYS, FACT_SCHEMA, LISTED_TODAY, NEVER, Entity, Graph
from kgevent.kb.names import data_rows, plain_words
from kgevent.tickers import ticker_key

TAIL_TYPES = {vocabulary.INSTANCE_OF: "class", "P279": "class", vocabulary.INDUSTRY: "industry",
               vocabulary.SECTOR: "sector", vocabulary.COUNTRY: "country", "P169": "person", "P488": "person",
               "P3320": "person", "P159": "place", "P414": "organization"}  # fmt: skip
_MOST_HOLDERS = 20  # of one ticker in one file; with more, it is no ticker


class GraphBuilder:
    """Records with one id are one entity. So are records from different files that share a ticker and a name."""

    def __init__(self) -> None:
        self.files = 0  # the loader counts them
        self._records = 0
        self._rows: dict[str, int] = {}
        self._described: dict[int, Entity] = {}
        self._fallback_labels: dict[int, str] = {}
        self._file_of: dict[int, int] = {}
        self._same: dict[int, int] = {}
        self._relation_rows: dict[str, int] = {}
        self._relation_labels: dict[str, str] = {}
        self._details: dict[tuple[str | None, str | None, str], int] = {}
        self._facts = array("i")  # head, relation, tail, details

    def __len__(self) -> int:
        return self._records + len(self._facts) // 4

    def _row(self, id: str) -> int:
        return self._rows.setdefault(id, len(self._rows))

    def entity(self, entity: Entity) -> None:
        row = self._row(entity.id)
        self._records += 1
        self._file_of.setdefault(row, self.files)
        self._described[row] = _merged(self._described[row], entity) if row in self._described else entity

    def named(self, type: str, label: str) -> str:
        """The id of a class, industry or index that its source gives only a name."""
        id = type.upper() + ":" + "_".join(re.findall(r"[^\W_]+", label.lower()))
        if not self.described(id):
            self.entity(Entity(id, label, type=type))
        return id

    def add(self, graph: Graph) -> None:
        for entity in graph.entities:
            self.entity(entity)
        for id, label in graph.relations.items():
            self.relation(id, label)
        for fact in graph.facts():
            self.fact(*fact)

    def described(self, id: str) -> Entity | None:
        return self._described.get(self._rows.get(id, -1))

    def suggest_label(self, id: str, label: str) -> None:
        """The label to use if no file gives one."""
        self._fallback_labels[self._row(id)] = label

    def same(self, first: str, second: str) -> None:
        self._join(self._row(first), self._row(second))

    def relation(self, id: str, label: str) -> None:
        if label:
            self._relation_labels.setdefault(id, label)

    def fact(
        self, head: str, relation: str, tail: str, start: str | None = None, end: str | None = None, source: str = ""
    ) -> None:
        rows, relations, details = self._rows, self._relation_rows, self._details
        first, second = rows.setdefault(head, len(rows)), rows.setdefault(tail, len(rows))
        detail = details.setdefault((start, end, source), len(details))
        self._facts.extend((first, relations.setdefault(relation, len(relations)), second, detail))

    def build(self) -> Graph:
        self._join_listings()
        ids = list(self._rows)
        roots = np.arange(len(ids))
        for row in self._same:
            roots[row] = self._root(row)
        entities: dict[int, Entity] = {}
        for row, root in enumerate(roots.tolist()):
            entity = self._described.get(row) or Entity(ids[row])
            entities[root] = _merged(entities[root], entity) if root in entities else entity
        labelled = [
            entity if entity.label else entity._replace(label=self._fallback_labels.get(row) or _label_in(entity.id))
            for row, entity in entities.items()
        ]
        labels = vocabulary.relation_labels() | self._relation_labels
        relations = {id: labels.get(id) or vocabulary.readable(id).lower() for id in self._relation_rows}
        table = self._fact_table(np.unique(roots, return_inverse=True)[1])
        described = {int(roots[row]) for row in self._described}
        return _typed(_dated(Graph(labelled, relations, table), np.array([row in described for row in entities], bool)))

    def _root(self, row: int) -> int:
        while row in self._same:
            row = self._same[row]
        return row

    def _join(self, first: int, second: int) -> None:
        earlier, later = sorted((self._root(first), self._root(second)))
        if earlier != later:
            self._same[later] = earlier

    def _join_listings(self) -> None:
        """A ticker alone is not enough: exchanges share tickers, and reuse them."""
        holders: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))  # by ticker, then by file
        for row, entity in self._described.items():
            for ticker in entity.tickers:
                by_file, own = holders[ticker_key(ticker)], self._file_of[row]
                others = (other for file, rows in by_file.items() if file != own for other in rows[:_MOST_HOLDERS])
                if (
                    same := next((other for other in others if _alike(self._described[other], entity)), None)
                ) is not None:
                    self._join(same, row)
                by_file[own].append(row)

    def _fact_table(self, new_rows: np.ndarray) -> pa.Table:
        """Each fact once. A dated copy replaces an undated one, which would otherwise pass every cut-off."""
        facts = np.frombuffer(self._facts, dtype=np.intc).reshape(-1, 4).copy()
        facts[:, [0, 2]] = new_rows[facts[:, [0, 2]]]
        periods: dict[tuple[str | None, str | None], int] = {(None, None): 0}
        period = np.array([periods.setdefault(detail[:2], len(periods)) for detail in self._details], dtype=int)
        period = period[facts[:, 3]]
        order = np.lexsort((-period, facts[:, 2], facts[:, 1], facts[:, 0]))
        facts, period = facts[order], period[order]
        keep = np.ones(len(facts), dtype=bool)
        keep[1:] = (facts[1:, :3] != facts[:-1, :3]).any(axis=1) | ((period[1:] != period[:-1]) & (period[1:] > 0))
        facts = facts[keep]
        details = [pa.array([detail[i] for detail in self._details], pa.string()).take(facts[:, 3]) for i in range(3)]
        return pa.table([*facts.T[:3], *details], schema=FACT_SCHEMA)


def _label_in(id: str) -> str:
    """The name that an id spells, unless it is a code such as Q312 or /m/0k8z."""
    name = unquote(re.split(r"[/#]", id)[-1]) if "://" in id else id
    return "" if re.fullmatch(r"[A-Za-z]{0,2}\d+|_:.*|/m/.*", name) else name.replace("_", " ")


def _unique(items: Iterable[str], without: str = "") -> list[str]:
    return [item for item in dict.fromkeys(items) if item and item != without]


def _merged(first: Entity, second: Entity) -> Entity:
    label, descriptions = first.label or second.label, [first.description, second.description]
    others = [text for text in descriptions if text != LISTED_TODAY]  # another source vouches for the company
    description = next(filter(None, others), "") if others else LISTED_TODAY
    return Entity(
        first.id,
        label,
        _unique([*first.aliases, second.label, *second.aliases], label),
        first.type or second.type,
        _unique([*first.tickers, *second.tickers]),
        description,
        min(filter(None, (first.start, second.start)), default=None),
        max(filter(None, (first.end, second.end)), default=None),
    )


def _alike(first: Entity, second: Entity) -> bool:
    if max(first.start or "", second.start or "") > min(first.end or "9", second.end or "9"):
        return False
    openings = [
        {"".join(plain_words(name))[:4] for name in (entity.label, *entity.aliases) if name}
        for entity in (first, second)
    ]
    return not all(openings) or any(a.startswith(b) or b.startswith(a) for a in openings[0] for b in openings[1])


def _dated(graph: Graph, described: np.ndarray) -> Graph:
    """An entity that only dated facts mention starts with the first of them. Before that, nothing had named it."""
    first = np.full(len(graph.entities), NEVER)
    np.minimum.at(first, graph.triples[:, ::2], graph.starts[:, None])
    for row in np.flatnonzero(~described & (first > ALWAYS) & (first < NEVER)):
        graph.entities[row] = graph.entities[row]._replace(start=str(first[row]))
    return graph


def _typed(graph: Graph) -> Graph:
    """Give a coarse type to each entity that has none, from its ticker, its classes or the facts that point to it.

    A type has no date, so it can't come from a fact that is later than the entity itself.
    """
    rules = [(type, classes.split(",")) for type, classes in data_rows("types.tsv")]
    known = vocabulary.known_relations(graph.relations)
    best = np.full(len(graph.entities), len(rules))
    roles: dict[int, str] = {}
    born = graph.entity_starts()
    for number, id in enumerate(graph.relations):
        if (meaning := known.get(id)) not in TAIL_TYPES:
            continue
        facts = graph.triples[:, 1] == number
        (heads, _, tails), starts = graph.triples[facts].T, graph.starts[facts]
        roles.update(dict.fromkeys(tails[starts <= born[tails]].tolist(), TAIL_TYPES[meaning]))
        if meaning == vocabulary.INSTANCE_OF:
            heads, tails = heads[starts <= born[heads]], tails[starts <= born[heads]]
            targets, target_of = np.unique(tails, return_inverse=True)
            ranks = np.array([_first_rule(graph.entities[row], rules) for row in targets], dtype=int)
            np.minimum.at(best, heads, ranks[target_of])
    types = [*(type for type, _ in rules), ""]
    for row, (entity, rank) in enumerate(zip(graph.entities, best.tolist(), strict=True)):
        if not entity.type:
            type = "company" if entity.tickers and types[rank] != "index" else types[rank] or roles.get(row, "")
            graph.entities[row] = entity._replace(type=type) if type else entity
    return graph


def _first_rule(category: Entity, rules: list[tuple[str, list[str]]]) -> int:
    label = f" {category.label.lower()}"
    fits = (any(name == category.id or label.endswith(f" {name}") for name in names) for _, names in rules)
    return next((rank for rank, fit in enumerate(fits) if fit), len(rules))
