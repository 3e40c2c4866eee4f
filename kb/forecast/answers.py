"""Likely answers to "Norvale sues whom?", from a graph with dated facts, each with the facts that speak for it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from kgevent.errors import KgeventError
from kgevent.kb import vocabulary
from kgevent.kb.forecast import Forecaster
from kgevent.kb.graph import ALWAYS, Fact, Graph
from kgevent.kb.names import core_key
from kgevent.kb.news.deals import fact_rules
from kgevent.kb.news.facts import NewsFact
from kgevent.kb.paths import connecting_paths
from kgevent.kb.transe import TransESettings

_WEEK = 7
_USUAL = 0.1  # of a relation's tails, for a type to fit it
_MOST_FACTS = 3


@dataclass(frozen=True)
class Answer:
    row: int
    probability: float
    facts: Sequence[Fact]


def relation_named(graph: Graph, name: str) -> tuple[int, bool]:
    """The position of a relation, by its id, its label or a verb; and whether the name asks for its heads."""
    words = vocabulary.readable(name).lower()
    known = vocabulary.known_relations(graph.relations)
    own = {meaning: id for id, meaning in known.items()}
    names = {verb: stated[:2] for verb, stated in vocabulary.stated_relations(graph.relations).items()}
    names |= {phrase: (own.get(id, id), False) for phrase, id in vocabulary.relation_names().items()}
    names |= {phrase: (own.get(id, id), True) for phrase, id in fact_rules()["inverses"].items()}
    names |= {text.lower(): (id, False) for id, label in graph.relations.items() for text in (id, label)}
    verb, _, rest = words.partition(" ")
    for form in (name.lower(), words, f"{verb.removesuffix('s')} {rest}".strip()):
        if form in names and names[form][0] in graph.relations:
            return list(graph.relations).index(names[form][0]), names[form][1]
    labels = Counter(list(graph.relations.values())[row] for row in graph.triples[:, 1].tolist())
    offered = ", ".join(label for label, _ in labels.most_common(20)) or "none"
    raise KgeventError(f"The graph has no {name!r} facts by then. Its commonest relations: {offered}.")


def likely_answers(
    graph: Graph,
    news: Sequence[NewsFact],
    head: int,
    relation: tuple[int, bool],
    on: str,
    top: int,
    settings: TransESettings,
) -> list[Answer]:
    """`graph` holds nothing from `on` or later, and `news` says on which days each of its facts was told again."""
    count = len(graph.relations)
    asked = relation[0] + count * (relation[1] and not _symmetric(graph)[relation[0]])
    facts = _by_week(graph, news, on)
    forecaster = Forecaster(facts, (len(graph.entities), 2 * count), settings, asked)
    [(_, [probabilities])] = forecaster.probabilities(facts, np.array([[head, asked, 0, 0]]))
    probabilities = probabilities * _fitting(graph, head, facts[facts[:, 1] == asked, 2])
    probabilities /= max(probabilities.sum(), 1e-30)
    rows = [row for row in np.argsort(-probabilities, kind="stable")[:top].tolist() if probabilities[row]]
    told = list(graph.facts())
    return [Answer(row, float(probabilities[row]), _reasons(graph, told, head, relation, row)) for row in rows]


def _symmetric(graph: Graph) -> np.ndarray:
    known = vocabulary.known_relations(graph.relations)
    return np.array([known.get(id) in vocabulary.SYMMETRIC for id in graph.relations])


def _by_week(graph: Graph, news: Sequence[NewsFact], on: str) -> np.ndarray:
    """Head, relation, tail and week, both ways round. Week -1 ends as `on` starts, and undated facts are the oldest."""
    days = (graph.starts - np.datetime64(on)).astype(np.int64)
    dated = graph.starts > ALWAYS
    weeks = np.where(dated, days // _WEEK, days[dated].min(initial=0) // _WEEK - 1)
    relations, today = list(graph.relations), date.fromisoformat(on)
    again = {
        (graph.rows[fact.head], relations.index(fact.relation), graph.rows[fact.tail], week)
        for fact in news
        for week in {(date.fromisoformat(day) - today).days // _WEEK for day in fact.events.values() if day}
        if fact.head in graph.rows and fact.tail in graph.rows and fact.relation in graph.relations
    }
    facts = np.concatenate([np.column_stack([graph.triples, weeks]), np.array(list(again), np.int64).reshape(-1, 4)])
    back = facts[:, [2, 1, 0, 3]]
    back[:, 1] += len(relations) * ~_symmetric(graph)[back[:, 1]]
    return np.unique(np.concatenate([facts, back]), axis=0)


def _fitting(graph: Graph, head: int, tails: np.ndarray) -> np.ndarray:
    """Mask of the entities of a type that is usual among `tails`, less the asker under any of its ids."""
    types = Counter(graph.entities[row].type for row in tails.tolist())
    usual = {type for type, count in types.items() if count >= _USUAL * len(tails)}
    asker = graph.entities[head]
    own = {core_key(name) for name in (asker.label, *asker.aliases)}
    return np.array(
        [
            entity.type in usual and core_key(entity.label) not in own and set(entity.tickers).isdisjoint(asker.tickers)
            for entity in graph.entities
        ]
    ) & (np.arange(len(graph.entities)) != head)


def _reasons(graph: Graph, facts: list[Fact], head: int, relation: tuple[int, bool], answer: int) -> list[Fact]:
    """The latest facts between the two; or else a chain that joins them, and the answer's latest in that role."""
    heads, relations, tails = graph.triples.T

    def latest(mask: np.ndarray) -> list[Fact]:
        return sorted((facts[row] for row in np.flatnonzero(mask)), key=lambda fact: fact.start or "", reverse=True)

    if direct := latest(((heads == head) & (tails == answer)) | ((heads == answer) & (tails == head))):
        return direct[:_MOST_FACTS]
    chains = connecting_paths(graph, [graph.entities[head].id], [graph.entities[answer].id], 1, 2)
    # Half of all companies share an industry or a class.
    chains = [
        chain for chain in chains if all(graph.entity(fact.tail).type not in vocabulary.GROUP_TYPES for fact in chain)
    ]
    in_role = latest((relations == relation[0]) & ((heads if relation[1] else tails) == answer))
    return list(dict.fromkeys([*(chains[0] if chains else ()), *in_role]))[:_MOST_FACTS]
