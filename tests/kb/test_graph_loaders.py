import gzip
import json

import pytest

from kgevent import KgeventError
from kgevent.kb.graph import Entity, Fact, Graph
from kgevent.kb.load import fingerprint, load_graph
from kgevent.kb.rdf.statements import graph_turtle

WIKIDATA = """
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> . @prefix wikibase: <http://wikiba.se/ontology#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
wd:Q1 rdfs:label "Norvale GmbH"@de, "Norvale"@en ; skos:altLabel "NorVal"@en ; wdt:P169 wd:Q2 ; p:P169 wd:s1, wd:s3 ;
  p:P414 wd:s2 .
wd:s1 a wikibase:Statement ; wikibase:rank wikibase:NormalRank ; ps:P169 wd:Q2 ; pq:P580 "2019-04-01T00:00:00Z" .
wd:s2 ps:P414 wd:Q3 ; pq:P249 "NA" .
wd:s3 wikibase:rank wikibase:DeprecatedRank ; ps:P169 wd:Q4 .
wd:Q2 wdt:P31 wd:Q5 .
"""


def item(id, label, **claims):
    return {"type": "item", "id": id, "labels": {"en": {"value": label}}, "aliases": [], "claims": claims}


def claim(property, target, rank="normal", **qualifiers):
    snak = {"property": property, "datavalue": {"value": {"entity-type": "item", "id": target}}}
    return {
        "mainsnak": snak,
        "rank": rank,
        "qualifiers": {k: [{"datavalue": {"value": v}}] for k, v in qualifiers.items()},
    }


def test_a_folder_of_tables_keeps_dates_quotes_and_the_ticker_na(write):
    write("kg/entities.tsv", 'id\tlabel\taliases\ttype\tticker\nQ1\t"Nan" Mining\tnull|NaN\tcompany\tNA|NA-B\n')
    write("kg/relations.tsv", "id\tlabel\nR1\tbuys from\n")
    write("kg/triple_sources.tsv", "head\trelation\ttail\tsource\tstart\tend\nQ1\tR1\tAna_Ruiz\twire\t2015\t2016-02\n")
    write("kg/valid_negatives.tsv", "Q1\tR1\tfalsehood\n")
    folder = write("kg/notes.txt", "Compiled in May.\n").parent
    (folder / "triples.tsv.gz").write_bytes(gzip.compress(b"Q1\tR1\tAna_Ruiz\n"))
    graph = load_graph(folder)
    assert graph.entity("Q1")[1:5] == ('"Nan" Mining', ["null", "NaN"], "company", ["NA", "NA-B"])
    assert list(graph.facts()) == [Fact("Q1", "R1", "Ana_Ruiz", "2015-12-31", "2016-02-29", "wire")]
    assert (graph.relations, graph.label("Ana_Ruiz")) == ({"R1": "buys from"}, "Ana Ruiz")


def test_wikidata_rdf_gives_english_names_tickers_and_dates(write):
    graph = load_graph(write("wikidata.ttl", WIKIDATA))
    assert graph.entity("Q1")[1:5] == ("Norvale", ["NorVal"], "company", ["NA.Q3"])
    assert graph.entity("Q2").type == "person"
    assert {fact[:4] for fact in graph.facts()} == {
        ("Q1", "P169", "Q2", "2019-04-01"),
        ("Q1", "P414", "Q3", None),
        ("Q2", "P31", "Q5", None),
    }
    assert set(graph.rows) == {"Q1", "Q2", "Q3", "Q5"}


def test_dbpedia_merges_with_wikidata_through_same_as(write):
    resource = "<http://dbpedia.org/resource/Norvale_Heating>"
    lines = [
        "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://dbpedia.org/ontology/PublicCompany>",
        "<http://dbpedia.org/ontology/keyPerson> <http://dbpedia.org/resource/Ana_Ru%C3%ADz>",
        '<http://dbpedia.org/property/symbol> "NRV"',
        "<http://www.w3.org/2002/07/owl#sameAs> <http://www.wikidata.org/entity/Q1>",
    ]
    dbpedia = write("dbpedia.nt", "".join(f"{resource} {line} .\n" for line in lines))
    graph = load_graph([write("wikidata.ttl", WIKIDATA), dbpedia])
    assert graph.entity("Q1").tickers == ["NA.Q3", "NRV"]
    said = {tuple(map(graph.label, fact[:3])) for fact in graph.facts()}
    assert {("Norvale", "key person", "Ana Ruíz"), ("Norvale", "instance of", "public company")} <= said


@pytest.mark.parametrize("name", ["graph.jsonld", "graph.json"])
def test_json_ld_with_the_schema_org_context_needs_no_network(write, name):
    content = {"@context": "https://schema.org", "@type": "Corporation", "name": "Norvale", "tickerSymbol": "NRV",
               "founder": {"@id": "https://example.org/ana", "name": "Ana Ruiz"}}  # fmt: skip
    graph = load_graph(write(name, json.dumps(content)))
    assert [(entity.label, entity.type) for entity in graph.entities if entity.tickers] == [("Norvale", "company")]
    assert ("Norvale", "founder", "Ana Ruiz") in {tuple(map(graph.label, fact[:3])) for fact in graph.facts()}


@pytest.mark.parametrize(
    "context",
    [
        lambda url: url,
        lambda url: [{"a": "https://example.org/a"}, url],
        lambda url: {"@import": url},
        lambda url: {"a": {"@id": "https://example.org/a", "@context": url}},
        lambda url: {"@context": url},
    ],
)
def test_a_remote_context_is_refused_and_never_asked_for(write, server, context):
    path = write(
        "graph.jsonld", json.dumps({"@context": context(server.url), "@id": "https://example.org/x", "a": {"b": 1}})
    )
    with pytest.raises(KgeventError, match="never uses the network"):
        load_graph(path)
    assert not server.requests


@pytest.mark.parametrize("layout", ["dump", "lines", "api"])
def test_wikidata_json(write, layout):
    year = {"time": "+2018-00-00T00:00:00Z", "precision": 9}
    items = [
        item("Q1", "Norvale", P414=[claim("P414", "Q3", P249="NA")], P169=[claim("P169", "Q2", P580=year, P582=year),
                                                                           claim("P169", "Q9", "deprecated")]),
        item("Q2", "Ana Ruiz"),
    ]  # fmt: skip
    text = {
        "dump": "[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n",
        "lines": "\n".join(map(json.dumps, items)),
        "api": json.dumps({"entities": {entry["id"]: entry for entry in items}}, indent=1),
    }[layout]
    graph = load_graph(write("wikidata.json", text))
    assert graph.entity("Q1").tickers == ["NA.Q3"] and graph.label("Q2") == "Ana Ruiz"
    assert {fact[1:5] for fact in graph.facts()} == {
        ("P414", "Q3", None, None),
        ("P169", "Q2", "2018-12-31", "2018-12-31"),
    }


def test_a_shared_ticker_merges_only_companies_of_like_name(write):
    first = write("a.tsv", "id\tlabel\tticker\nQ1\tNorvale Corporation\tNRV\nQ2\tAlvora AG\tALV\n")
    graph = load_graph([first, write("b.csv", "ticker,name\nNRV,Norvale Heating\nALV,Corvane Inc\n")])
    assert {entity.id: list(entity.aliases) for entity in graph.entities} == {
        "Q1": ["Norvale Heating"],
        "Q2": [],
        "TICKER:ALV": [],
    }


def test_turtle_round_trips_awkward_text(tmp_path):
    awkward = 'a" . <x> <y> "z\n\r\t\x00\x7f\\u0022\u2028\\ é'
    entities = [
        Entity(awkward, awkward, ["b"], "company", ["NA"], "c", "2020-01-01"),
        Entity("https://example.org/%zz", "d"),
    ]
    graph = Graph.of(entities, [Fact(awkward, "buys > from", "https://example.org/%zz", "2020-02-02", None, "wire")])
    (tmp_path / "graph.ttl").write_bytes(b"".join(graph_turtle(graph)))
    loaded = load_graph(tmp_path / "graph.ttl")
    assert loaded.entity(awkward) == entities[0]
    assert (list(loaded.facts()), loaded.relations) == (list(graph.facts()), graph.relations)


def test_turtle_may_have_a_byte_order_mark_and_many_accents(write):
    lines = (f'<urn:x:{n}> <http://www.w3.org/2004/02/skos/core#prefLabel> "{"é" * 99}{n}" .\n' for n in range(999))
    assert load_graph(write("skos.ttl", "\ufeff" + "".join(lines))).label("urn:x:998") == "é" * 99 + "998"


def test_the_fingerprint_follows_content_not_place(write):
    one, moved, changed = (
        write(name, f"a\tr\t{tail}\n") for name, tail in (("1.tsv", "b"), ("x/1.tsv", "b"), ("y/1.tsv", "c"))
    )
    assert fingerprint(one) == fingerprint(moved) != fingerprint(changed)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("bad.ttl", "<a> <b> <c> .\n<a> <b> .\n", "bad.ttl, line 2"),
        ("bad.tsv", "a\tr\tb\na\tr\n", "bad.tsv, line 2"),
        ("bad.tsv", "a\tr\tb\tsoon\n", "line 1: 'soon' is not a date"),
        ("bad.csv", "Norvale Corp., NRV\n", "Give it a header"),
        ("bad.json", '[\n{"id": "Q1", "labels": {}},\n{"id": \n]', "bad.json, line 3"),
        ("bad.json", '{"title": "Norvale buys Brightwell"}', "neither a Wikidata item nor JSON-LD"),
        ("bad.jsonld", "{", "not valid JSON-LD"),
        ("bad.pdf", "x", "must end in"),
        ("empty.nt", "", "no entities and no facts"),
    ],
)
def test_a_bad_file_is_named(write, name, text, message):
    with pytest.raises(KgeventError, match=message):
        load_graph(write(name, text))


@pytest.mark.parametrize(("precision", "start"), [(9, "2019-12-31"), (10, "2019-01-31"), (11, "2019-01-01")])
def test_a_wikidata_start_counts_from_the_end_of_its_period(write, precision, start):
    turtle = f"""@prefix wd: <http://www.wikidata.org/entity/> . @prefix p: <http://www.wikidata.org/prop/> .
    wd:Q1 p:P169 wd:s1 . wd:s1 <http://www.wikidata.org/prop/statement/P169> wd:Q2 ;
        <http://www.wikidata.org/prop/qualifier/P580> "2019-01-01T00:00:00Z" ;
        <http://www.wikidata.org/prop/qualifier/value/P580> <http://www.wikidata.org/value/a1> .
    <http://www.wikidata.org/value/a1> <http://wikiba.se/ontology#timePrecision> {precision} ."""
    assert [fact.start for fact in load_graph(write("graph.ttl", turtle)).facts()] == [start]
