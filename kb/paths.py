"""Short chains of facts between entities, for explanations."""

from collections.abc import Iterable, Sequence

import numpy as np

from kgevent.kb.companies import hubs
from kgevent.kb.graph import Fact, Graph


def connecting_paths(
    graph: Graph, sources: Iterable[str | None], targets: Iterable[str | None], limit: int = 5, max_facts: int = 3
) -> list[list[Fact]]:
    """A shortest chain from each source to each other target, shortest first. None passes through a hub.

    Facts keep their own direction. Ids that the graph lacks are skipped.
    """
    import networkx

    starts, ends = ([id for id in dict.fromkeys(ids) if id and id in graph.rows] for ids in (sources, targets))
    is_hub = hubs(graph)
    rows = {graph.rows[id] for id in (*starts, *ends)}
    for _ in range(max_facts // 2):
        rows |= {near for row in rows for near in graph.neighbours(row) if not is_hub[near]}
    # Not an undirected view: that lists neighbours by their hashes, so each process would break ties in its own way.
    network = networkx.Graph()
    network.add_nodes_from((*starts, *ends))
    for fact in graph.select(np.isin(np.arange(len(is_hub)), list(rows))).facts():
        if not network.has_edge(fact.head, fact.tail):
            network.add_edge(fact.head, fact.tail, fact=fact)
    paths: dict[frozenset[str], list[Fact]] = {}
    for start in starts:
        for end in ends:
            blocked = {id for id in (*starts, *ends) if is_hub[graph.rows[id]]} - {start, end}
            try:
                nodes = networkx.shortest_path(networkx.restricted_view(network, blocked, []), start, end)
            except networkx.NetworkXNoPath:
                continue
            if 1 < len(nodes) <= max_facts + 1:
                steps = networkx.utils.pairwise(nodes)
                paths.setdefault(frozenset(nodes), [network[a][b]["fact"] for a, b in steps])
    return sorted(paths.values(), key=len)[:limit]


def describe(graph: Graph, path: Sequence[Fact]) -> str:
    """ "Norvale - owner of - Brightwell; Brightwell - industry - solar power"."""
    return "; ".join(" - ".join(map(graph.label, fact[:3])) for fact in path)
