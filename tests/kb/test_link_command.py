import json
import shutil

import numpy as np
import pytest
import rdflib
import torch
from torch_geometric.data import HeteroData

import kgevent
from kgevent.kb.export import hetero_data, write_pyg, write_turtle
from kgevent.kb.linker import Linker
from kgevent.kb.load import load_graph
from kgevent.kb.stage import linking
from kgevent.kb.stage.graph import linked_subgraph, run_graph
from kgevent.kb.stage.linking import stored_graph
from kgevent.pipeline.kb import query
from kgevent.store.outputs import Output
from kgevent.store.run import Run

DEAL = ("2020-03-02", "Norvale", "buys", "Brightwell")


def tickers(events):
    return [(event["actor_ticker"], event["object_ticker"]) for event in events]


def news_facts(graph):
    return {(*map(graph.label, fact[:3]), fact.start) for fact in graph.facts() if fact.source.startswith("NEWS:")}


def test_headlines_link_to_a_local_table_as_their_tuples_do(cli, write_news, companies, linked, tmp_path):
    titles = ["Norvale's profit rises", "norvale recalls heaters", "Norvale misses target", "Nanaro sues Target"]
    cli("extract", write_news(titles), "--run", tmp_path / "run", "--workers", 1)
    events = linked(tmp_path / "run", "--kb", companies)
    assert tickers(events) == [("NRV", None)] * 3 + [("NA", "TGT")]
    tuples = [
        kgevent.Event(actor=e["actor"], action=e["predicate"], predicate=e["predicate"], object=e["object"])
        for e in events
    ]
    Linker(stored_graph(Run(tmp_path / "run"))).link(tuples)
    assert [(event.actor_ticker, event.object_ticker) for event in tuples] == tickers(events)


def test_one_more_row_links_a_new_company_from_its_start_date(add_events, write, linked):
    run = add_events(("2019-06-01", "Corvane", "opens", "a plant"), ("2024-03-01", "Corvane", "hires", "staff"))
    table = write("companies.csv", "ticker,name,from\nNRV,Norvale Corp.,\n")
    assert tickers(linked(run, "--kb", table)) == [(None, None)] * 2
    table.write_text(table.read_text() + "CVN,Corvane,2024-03-01\n")
    assert tickers(linked(run, "--kb", table)) == [(None, None), ("CVN", None)]
    assert len(list((run / "graph").iterdir())) == len(list((run / "links").iterdir())) == 1


def test_a_reused_ticker_belongs_to_each_company_in_turn(add_events, write, linked):
    run = add_events(("2010-06-01", "$CVN", "rises", ""), ("2024-06-01", "$CVN", "falls", ""))
    table = write("companies.csv", "ticker,name,from,to\nCVN,Cavendar,,2012-01-01\nCVN,Corvane,2024-03-01,\n")
    events = linked(run, "--kb", table)
    assert [stored_graph(Run(run)).label(event["actor_entity"]) for event in events] == ["Cavendar", "Corvane"]


def test_a_moved_run_keeps_its_graph_and_links_only_new_news(add_events, companies, linked, tmp_path):
    run = add_events(DEAL)
    linked(run, "--kb", companies)
    companies.unlink()
    (first,) = run.glob("links/*/0*")
    written = first.stat().st_mtime_ns
    moved = shutil.move(add_events(("2021-01-01", "Nanaro", "sues", "Norvale")), tmp_path / "moved")
    assert tickers(linked(moved)) == [("NRV", "BWL"), ("NA", "NRV")]
    assert (moved / first.relative_to(run)).stat().st_mtime_ns == written


def test_two_workers_link_as_one_does(add_events, companies, linked):
    add_events(DEAL)
    run = add_events(("2021-01-01", "Nanaro", "sues", "Norvale"))
    assert tickers(linked(run, "--kb", companies, "--workers", 2)) == [("NRV", "BWL"), ("NA", "NRV")]


def test_an_interrupted_relink_resumes_and_a_bad_graph_changes_nothing(
    add_events, companies, write, linked, monkeypatch
):
    run = add_events(DEAL)
    linked(run, "--kb", write("old.csv", "ticker,name\nOLD,Norvale\n"))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(linking, "_link_shard", lambda *_: 1 / 0)
        kgevent.link(run, companies)
    with pytest.raises(SystemExit, match="bad.ttl, line 1"):
        linked(run, "--kb", write("bad.ttl", "nonsense"))
    assert tickers(linked(run)) == [("NRV", "BWL")]


def test_only_stated_facts_join_the_graph_each_from_its_first_report(add_events, companies):
    add_events(("2020-06-01", "Norvale", "acquired", "Brightwell"), ("2021-01-01", "Zentara", "hires", "Ana Ruiz"))
    run = add_events(
        DEAL,
        ("2020-01-01", "Norvale", "may buy", "Nanaro"),
        ("2020-01-01", "Norvale", "did not buy", "Target"),
        ("2020-01-01", "Norvale", "buys", "Nanaro's mine"),
        (None, "Nanaro", "sues", "Norvale"),
    )
    assert kgevent.link(run, companies).linked == 6
    deal = ("Norvale Corp.", "owner of", "Brightwell Holdings Inc", "2020-03-02")
    later = {("Ana Ruiz", "executive of", "Zentara", "2021-01-01"), ("Nanaro Ltd", "sues", "Norvale Corp.", None)}
    assert news_facts(run_graph(Run(run), "2020-03-01")) == set()
    assert news_facts(run_graph(Run(run), "2020-12-31")) == {deal}
    assert news_facts(run_graph(Run(run))) == {deal, *later}
    assert not linked_subgraph(Run(run), "2019-12-31").entities
    assert "NEWS:zentara" in linked_subgraph(Run(run)).rows.keys() - linked_subgraph(Run(run), "2020-12-31").rows.keys()


@pytest.fixture
def run(add_events, companies):
    path = add_events(DEAL, ("2020-03-03T10:00:00Z", '=Norvale "x" . <a>', "cuts", "jobs"))
    kgevent.link(path, companies)
    return Run(path)


def test_turtle_traces_a_fact_to_its_document_and_loads_as_a_graph(run, tmp_path):
    write_turtle(run, Output(tmp_path / "run.ttl"))
    rdf = rdflib.Graph().parse(tmp_path / "run.ttl")
    found = rdf.query("""SELECT ?title { ?fact rdf:subject/rdfs:label "Norvale Corp." ;
        prov:wasDerivedFrom/prov:wasDerivedFrom/<http://schema.org/headline> ?title }""")
    assert [str(row.title) for row in found] == ["Norvale buys Brightwell"]
    assert rdflib.Literal('=Norvale "x" . <a>') in set(rdf.objects())
    assert set(load_graph(tmp_path / "run.ttl").facts()) == set(run_graph(run).facts())


def test_the_pyg_file_opens_without_running_code(run, tmp_path):
    write_pyg(run, Output(tmp_path / "run.pt"), np.eye(2, dtype=np.float32))
    data = HeteroData.from_dict(torch.load(tmp_path / "run.pt", weights_only=True))
    assert data.validate() and data["event"].x.shape == (2, 2)
    event, entity = data["event", "object", "entity"].edge_index[:, 0]
    assert (data["event"].predicate[event], data["entity"].ticker[entity]) == ("buy", "BWL")
    facts = data["entity", "fact", "entity"]
    assert [data.relation_labels[number] for number in facts.edge_type[facts.event == event]] == ["owner of"]
    assert hetero_data(run)["entity"].id == data["entity"].id


def test_stats_and_query(cli, run, companies, write):
    counts = json.loads(cli("kb", "stats", "--run", run.path).out)
    assert (counts["tickers"], counts["triples"], counts["triples_from_news"]) == (4, 5, 1)
    asked = "SELECT ?actor ?way { ?event kg:predicate 'cut' ; kg:actor ?actor ; kg:direction ?way }"
    assert cli("kb", "query", asked, "--run", run.path).out == 'actor,way\n"\'=Norvale ""x"" . <a>",-1\n'
    assert cli("kb", "query", write("ask.rq", 'ASK { ?company kg:ticker "NA" }'), "--kb", companies).out == "true\n"
    assert "Nanaro" in cli("kb", "query", "DESCRIBE entity:TICKER:NA", "--kb", companies).out


@pytest.mark.parametrize(
    "text",
    [
        "SELECT * { SERVICE <%s> { ?s ?p ?o } }",
        "SELECT * { ?s ?p ?o FILTER EXISTS { { SELECT * { service silent <%s> { ?a ?b ?c } } } } }",
        "SELECT * FROM <%s> { ?s ?p ?o }",
        "ASK FROM NAMED <%s> { ?s ?p ?o }",
        "LOAD <%s>",
    ],
)
def test_a_query_never_reaches_the_network(companies, server, text):
    with pytest.raises(kgevent.KgeventError, match="SERVICE or FROM|not a SPARQL SELECT"):
        query(text % server.url, kb=companies)
    assert not server.requests


def test_turtle_of_news_with_no_event_holds_only_the_graph(write, tmp_path, cli):
    news, run = write("news.jsonl", '{"title": "Good morning"}\n'), tmp_path / "quiet"
    cli("extract", news, "--run", run)
    cli("link", "--kb", write("companies.csv", "ticker,name\nNRV,Norvale\n"), "--run", run)
    written = cli("export", "--format", "ttl", "--out", "-", "--run", run).out
    objects = {str(value) for value in rdflib.Graph().parse(data=written, format="turtle").objects()}
    assert "Norvale" in objects and "Good morning" not in objects
