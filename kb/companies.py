"""The graph of companies that MAN-SF attends over."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from kgevent.kb import vocabulary
from kgevent.kb.graph import Graph
from kgevent.tickers import ticker_key

MAX_SHARED = 50  # a neighbour that more of the companies share is a hub, whatever it is
_HUB_TYPES = vocabulary.PLACE_TYPES | {"class", "index"}
_HUB_RELATIONS = {vocabulary.INSTANCE_OF, vocabulary.COUNTRY, "P414", "P159", "P27"}


def company_ids(graph: Graph, ticker: str) -> list[str]:
    return list(graph.holders.get(ticker_key(ticker), ()))


@lru_cache(1)  # each explanation asks twice
def hubs(graph: Graph) -> np.ndarray:
    """Mask of the entities that it means nothing to have in common: places, classes, exchanges and indexes."""
    mask = np.array([entity.type in _HUB_TYPES for entity in graph.entities], dtype=bool)
    known = vocabulary.known_relations(graph.relations)
    numbers = [number for number, id in enumerate(graph.relations) if known.get(id) in _HUB_RELATIONS]
    mask[graph.triples[np.isin(graph.triples[:, 1], numbers), 2]] = True
    return mask


def company_edges(graph: Graph, tickers: Sequence[str]) -> np.ndarray:
    """(2, edges) positions in `tickers`, both ways round and without self-loops.

    Two companies are joined if a fact relates them (first order) or they share a neighbour that is no hub (second
    order). A neighbour that most of them share is a hub too, unless it is an industry or a sector.
    """
    positions: dict[str, list[int]] = defaultdict(list)
    for position, ticker in enumerate(tickers):
        positions[ticker_key(ticker)].append(position)
    own: dict[int, set[int]] = {}
    around: dict[int, set[int]] = defaultdict(set)
    for row, entity in enumerate(graph.entities):
        if members := {position for ticker in entity.tickers for position in positions.get(ticker_key(ticker), ())}:
            own[row] = members
            for neighbour in graph.neighbours(row):
                around[neighbour] |= members
    edges = {pair for row, members in own.items() for pair in product(members, members | around[row])}
    is_hub = hubs(graph)
    for row, members in around.items():
        is_trade = graph.entities[row].type in ("industry", "sector")
        if not is_hub[row] and len(members) <= (MAX_SHARED if is_trade else min(MAX_SHARED, max(3, len(tickers) // 2))):
            edges.update(product(members, members))
    return np.array(sorted(pair for pair in edges if pair[0] != pair[1]), dtype=np.int64).reshape(-1, 2).T
