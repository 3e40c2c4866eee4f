import time

import pytest
from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from kgevent.kb.load import fetch, load_graph

WIKIDATA = """
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wikibase: <http://wikiba.se/ontology#> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> . @prefix pqv: <http://www.wikidata.org/prop/qualifier/value/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
wd:Q1 rdfs:label "Norvale"@en, "Norvale GmbH"@de ; skos:altLabel "Norvale \\"Heat\\""@en ;
  p:P414 [ ps:P414 wd:Q13677 ; pq:P249 "NRV" ] ; p:P452 [ ps:P452 wd:Q10 ] ; p:P1056 [ ps:P1056 [] ] ;
  p:P169 [ ps:P169 wd:Q11 ; pq:P580 "2015-04-01T00:00:00Z"^^xsd:dateTime ;
           pq:P582 "2019-01-01T00:00:00Z"^^xsd:dateTime ; pqv:P582 [ wikibase:timePrecision 9 ] ],
         [ ps:P169 wd:Q12 ; wikibase:rank wikibase:DeprecatedRank ] .
wd:Q2 rdfs:label "Nervo"@en ; p:P414 [ ps:P414 wd:Q999 ; pq:P249 "NRV" ] .
wd:Q3 rdfs:label "Nerva"@en ;
  p:P414 [ ps:P414 wd:Q13677 ; pq:P249 "NRV" ; pq:P582 "1999-01-01T00:00:00Z"^^xsd:dateTime ] .
wd:Q4 rdfs:label "Berrick"@mul ; p:P414 [ ps:P414 wd:Q13677 ; pq:P249 "BRK.B" ] ; p:P749 [ ps:P749 wd:Q1 ] .
wd:Q10 rdfs:label "heating"@en . wd:Q11 rdfs:label "Ana Ruiz"@en .
"""


@pytest.fixture
def wikidata(server):
    store = Store()
    store.load(WIKIDATA, RdfFormat.TURTLE)
    server.answer = lambda form: (200, {}, store.query(form["query"][0]).serialize(format=QueryResultsFormat.JSON))
    return server


@pytest.fixture
def fetched(cli, wikidata, tmp_path):
    def run(*tickers):
        said = cli("kb", "fetch", "--tickers", *tickers, "--endpoint", wikidata.url, "--out", tmp_path / "out.ttl").err
        return load_graph(tmp_path / "out.ttl"), said

    return run


def test_the_file_holds_names_and_dated_facts_of_the_current_holder_of_each_ticker(fetched, wikidata):
    graph, said = fetched("nrv,BRK-B", "ZZZZ")
    assert {entity.label: entity.tickers for entity in graph.entities if entity.tickers} == {
        "Norvale": ["NRV"],
        "Berrick": ["BRK-B"],
    }
    assert graph.entity("Q1").aliases == ['Norvale "Heat"']
    assert {
        (*map(graph.label, fact[:3]), fact.start, fact.end) for fact in graph.facts() if fact.relation != "P414"
    } == {
        ("Norvale", "industry", "heating", None, None),
        ("Norvale", "chief executive officer", "Ana Ruiz", "2015-04-01", "2019-12-31"),
        ("Berrick", "parent organization", "Norvale", None, None),
    }
    assert "no company under ZZZZ" in said
    assert all(headers["User-Agent"].startswith("kgevent/") for headers, _ in wikidata.requests)


def test_tickers_go_in_batches_and_stay_text(fetched, wikidata):
    graph, _ = fetched("NRV", 'X"}\\', *(f"T{number}" for number in range(2 * fetch.BATCH)))
    assert [entity.id for entity in graph.entities if entity.tickers] == ["Q1"]
    assert len(wikidata.requests) == 3 + 1 + 1


def test_retry_after_is_honoured(fetched, wikidata, monkeypatch):
    waits, answer = [], wikidata.answer
    monkeypatch.setattr(time, "sleep", waits.append)
    wikidata.answer = lambda form: (429, {"Retry-After": 37}, b"") if len(wikidata.requests) == 1 else answer(form)
    assert fetched("NRV")[0].label("Q1") == "Norvale"
    assert waits == [37]


@pytest.mark.parametrize("answer", [(500, {}, b"no"), (200, {}, b"<html>"), (200, {}, b"[]"), None])
def test_a_failure_is_one_message_and_no_file(fetched, wikidata, answer, tmp_path):
    if answer:
        wikidata.answer = lambda form: answer
    with pytest.raises(SystemExit, match="gave no SPARQL answer" if answer else "lists no company under ZZZZ"):
        fetched("ZZZZ")
    assert not (tmp_path / "out.ttl").exists()


def test_a_refusal_is_quoted_and_the_contact_is_sent(fetched, wikidata):
    wikidata.answer = lambda form: (403, {}, b"Please set a user-agent")
    with pytest.raises(SystemExit, match="Please set a user-agent.*--contact"):
        fetched("NRV", "--contact", "me@example.org")
    assert "(me@example.org)" in wikidata.requests[0][0]["User-Agent"]


@pytest.mark.parametrize("failure", [(500, {}, b"timeout"), (200, {}, b'{"results": {"bindings": [{"it')])
def test_a_query_that_is_too_much_is_asked_in_halves(fetched, wikidata, failure):
    answer = wikidata.answer
    wikidata.answer = lambda form: (
        failure if '"NRV"' in form["query"][0] and "BRK" in form["query"][0] else answer(form)
    )
    assert {entity.label for entity in fetched("NRV", "BRK-B")[0].entities if entity.tickers} == {"Norvale", "Berrick"}
