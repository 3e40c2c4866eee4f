"""What is said of a graph and its events in RDF, as Turtle that kb/load/rdf.py reads back."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.kb.graph import ENTITY_SCHEMA, Graph, cited_events, rows_of, table_of
from kgevent.kb.rdf.iris import entity_iri, own_iri, relation_iri
from kgevent.kb.rdf.turtle import HEADER, Column, described, joined, listed, literals, nodes, present, text, times
from kgevent.records import digest
from kgevent.store.run import Run
from kgevent.store.shards import Shard

_PLAIN = ("actor", "action", "object", "predicate", "modality", "source", "actor_class", "action_class", "object_class",
          "actor_ticker", "object_ticker", "field", "story", "thread", "negated", "repeat", "direction", "confidence",
          "sentence")  # fmt: skip
_ROWS_AT_ONCE = 100_000  # an array of text holds 2 GB at most


def _term(name: str) -> str:
    first, *rest = name.split("_")
    return f"kg:{first}{''.join(map(str.title, rest))}"


def _own(kind: str, ids: Column) -> Column:
    return nodes(ids.cast(pa.string()), partial(own_iri, kind))


def _spans(spans: Column) -> Column:
    return literals(pc.binary_join(spans.cast(pa.list_(pa.string())), ","))


def graph_turtle(graph: Graph) -> Iterator[bytes]:
    """The parts of one text, of which the first declares the prefixes."""
    yield HEADER
    entities, relations = (
        nodes(pa.array(list(ids), pa.string()), iri)
        for ids, iri in ((graph.rows, entity_iri), (graph.relations, relation_iri))
    )
    for first in range(0, len(entities), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        yield _entities(entities[rows], table_of(graph.entities[rows], ENTITY_SCHEMA))
    yield described(relations, {"rdfs:label": literals(pa.array(list(graph.relations.values()), pa.string()))})
    for facts in graph.table.to_batches(_ROWS_AT_ONCE):
        parts = entities.take(facts["head"]), relations.take(facts["relation"]), entities.take(facts["tail"])
        yield _facts(pa.table([*parts, *facts.columns[3:]], facts.column_names))


def _entities(subjects: Column, entities: pa.Table) -> bytes:
    properties = {
        "rdfs:label": literals(entities["label"]),
        "skos:altLabel": literals(entities["aliases"]),
        "kg:type": literals(entities["type"]),
        "kg:ticker": literals(entities["tickers"]),
        "schema:description": literals(entities["description"]),
    }
    return described(subjects, properties | _period(entities))


def _period(table: pa.Table) -> dict[str, Column]:
    return {"schema:validFrom": times(table["start"]), "schema:validThrough": times(table["end"])}


def _facts(facts: pa.Table) -> bytes:
    """Each fact is a plain triple. One that has dates or a source is also described, as an rdf:Statement."""
    triples = text(joined(facts["head"], " ", facts["relation"], " ", facts["tail"], " .\n"))
    facts = facts.filter(pc.coalesce(*(present(facts[name]) for name in ("start", "end", "source"))).is_valid())
    events = pa.array([cited_events(source) for source in facts["source"].to_pylist()], pa.list_(pa.string()))
    properties = {
        "a": "rdf:Statement",
        "rdf:subject": facts["head"],
        "rdf:predicate": facts["relation"],
        "rdf:object": facts["tail"],
        **_period(facts),
        "kg:source": literals(facts["source"]),
        "prov:wasDerivedFrom": listed(events, _own("event", events.flatten())),
    }
    ids = pa.array([digest(*fact) for fact in rows_of(facts)], pa.string())
    return triples + described(_own("statement", ids), properties)


def event_turtle(folder: Path, shard: Shard) -> bytes:
    """Each event, and the document that it came from. The text continues that of `graph_turtle`."""
    run = Run(folder)
    events = run.shard_events(shard)
    subjects = _own("event", events["id"])
    properties = {
        "a": "kg:Event",
        "prov:wasDerivedFrom": _own("document", events["doc_row"]),
        "schema:datePublished": times(events["published"]),
        **{_term(name): literals(events[name]) for name in _PLAIN},
        "kg:modifier": literals(events["modifiers"]),
        **{_term(name): _spans(events[name]) for name in ("actor_span", "action_span", "object_span")},
        **{_term(name): nodes(events[name], entity_iri) for name in ("actor_entity", "object_entity")},
        "kg:relation": nodes(events["relation"], relation_iri),
        "kg:eventType": literals(events["type"]),
    }
    parts = []
    for kind, lists in (("party", events["parties"]), ("amount", events["amounts"])):
        owners = pc.list_parent_indices(lists).to_numpy()
        numbers = pa.array(np.arange(len(owners)) - np.searchsorted(owners, owners)).cast(pa.string())
        own = _own(kind, joined(events["id"].take(owners), "-", numbers))
        properties[f"kg:{kind}"] = listed(lists, own)
        parts.append(described(own, _part_properties(pc.list_flatten(lists))))
    return b"".join([_documents(run, shard, events["doc_row"].unique()), described(subjects, properties), *parts])


def _documents(run: Run, shard: Shard, rows: pa.Array) -> bytes:
    documents = run.shard_documents(shard, ["id", "title", "published", "tickers"])
    documents = documents.take(rows.to_numpy() - shard.first_row)
    properties = {
        "a": "kg:Document",
        "schema:identifier": literals(documents["id"]),
        "schema:headline": literals(documents["title"]),
        "schema:datePublished": times(documents["published"]),
        "kg:listedTicker": literals(documents["tickers"]),
    }
    return described(_own("document", rows), properties)


def _part_properties(parts: Column) -> dict[str, Column]:
    """Of parties, or of amounts."""
    writers: dict[str, Callable[[Column], Column]] = {"span": _spans, "entity": partial(nodes, iri=entity_iri)}
    names = {"ticker": "party_ticker"}  # kg:ticker is an entity's own
    return {
        _term(names.get(name, name)): writers.get(name, literals)(pc.struct_field(parts, name))
        for name in (field.name for field in parts.type)
    }
