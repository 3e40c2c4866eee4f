import numpy as np

from kgevent.kb.companies import company_edges
from kgevent.kb.graph import Entity, Fact, Graph
from kgevent.kb.paths import connecting_paths, describe


def company(ticker, **fields):
    return Entity(ticker, ticker.title(), type="company", tickers=[ticker], **fields)


def triples(graph):
    return {fact[:3] for fact in graph.facts()}


def test_a_saved_graph_comes_back_whole(tmp_path):
    entities = [Entity("NA", "null", ["NaN"], "company", ["NA"], "text", "2020-01-01", None)]
    graph = Graph.of(entities, [Fact("NA", "owns", "b", "2020-02-02", "2021-01-01", "source")])
    graph.save(tmp_path / "graph")
    loaded = Graph.load(tmp_path / "graph")
    assert loaded.entity("NA") == entities[0]
    assert list(loaded.facts()) == list(graph.facts())


def test_as_of_knows_nothing_later():
    graph = Graph.of(
        [
            company("A"),
            company("B"),
            company("LATE", start="2024-03-01"),
            Entity("sp", "S&P 500"),
            Entity("dow", type="index"),
        ],
        [
            ("A", "owns", "B", "2015-01-01", "2023-01-01"),
            ("B", "owns", "A", "2021-01-01"),
            ("A", "supplies", "LATE"),
            ("A", "part of", "sp"),
            ("A", "part of", "dow"),
            ("B", "part of", "dow", "2019-05-05"),
            ("A", "industry", "heating"),
        ],
    )
    known = graph.as_of("2020-12-31")
    assert triples(known) == {("A", "owns", "B"), ("B", "part of", "dow"), ("A", "industry", "heating")}
    assert [fact.end for fact in known.facts()] == [None] * 3
    assert "LATE" not in known.rows and "supplies" not in known.relations


def test_a_subgraph_takes_one_hop_and_caps_hubs():
    facts = [(f"c{i}", "country", "us") for i in range(100)] + [("c7", "owns", "unit"), ("unit", "makes", "far")]
    graph = Graph.of(facts=facts)
    assert triples(graph.subgraph(["c7", None, "unknown"])) == {("c7", "country", "us"), ("c7", "owns", "unit")}
    capped = graph.subgraph(["us", "c99"], max_neighbours=3)
    assert len(capped.entities) == 5 and {"c7", "c99"} <= capped.rows.keys()
    assert not graph.subgraph([]).entities


def test_adjacency_is_symmetric_and_counts_a_pair_once():
    graph = Graph.of(facts=[("a", "r", "b"), ("b", "s", "a"), ("c", "r", "c")])
    assert graph.adjacency().toarray().tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]


def test_companies_join_directly_or_through_a_neighbour_but_not_through_a_country():
    tickers = ["A", "B", "C", "D", "BRK.B", "UNKNOWN"]
    facts = [("A", "P355", "B"), ("C", "P3320", "ana"), ("BRK-B", "P3320", "ana")]
    known = ["A", "B", "C", "D", "BRK-B"]
    facts += [(id, relation, hub) for id in known for relation, hub in (("P17", "us"), ("operates in", "everywhere"))]
    edges = company_edges(Graph.of(map(company, known), facts), tickers)
    assert edges.dtype == np.int64 and edges.T.tolist() == [[0, 1], [1, 0], [2, 4], [4, 2]]
    assert company_edges(Graph.of(), tickers).shape == (2, 0)


def test_paths_avoid_hubs_and_keep_each_facts_direction():
    facts = [
        ("A", "P17", "us"),
        ("B", "P17", "us"),
        ("C", "P17", "us"),
        ("A", "owns", "unit"),
        ("B", "supplies", "unit"),
    ]
    graph = Graph.of(map(company, "ABC"), facts)
    (path,) = connecting_paths(graph, ["A", None, "absent"], ["A", "B", "C"])
    assert describe(graph, path) == "A - owns - unit; B - supplies - unit"
    assert len(connecting_paths(graph, ["us"], ["C"])) == 1
    assert connecting_paths(graph, ["A", "us"], ["C"])[0][0][:3] == ("C", "P17", "us")


def test_of_equally_short_paths_the_first_in_the_graph_is_given():
    for trial in range(20):
        middles = [f"unit {trial}.{number}" for number in range(5)]
        graph = Graph.of(map(company, "AB"), [(owner, "owns", middle) for middle in middles for owner in "AB"])
        (path,) = connecting_paths(graph, ["A"], ["B"])
        assert [fact.tail for fact in path] == [middles[0]] * 2
