"""A graph and its events as RDF statements, and as Turtle that kb/load/rdf.py reads back."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from kgevent.kb.graph import Graph, cited_events, rows_of
from kgevent.kb.rdf.iris import PREFIXES, entity_iri, relation_iri
from kgevent.records import digest
from kgevent.store.run import Run
from kgevent.store.shards import Shard
from kgevent.times import DATE_LENGTH

_TEXTS = ("actor", "action", "object", "predicate", "modality", "source", "actor_class", "action_class", "object_class",
          "actor_ticker", "object_ticker", "field", "story", "thread")  # fmt: skip
_VALUES = ("negated", "repeat", "direction", "confidence", "sentence")
_PLAIN_NAMES, _plain_values = [f"kg:{name}" for name in (*_TEXTS, *_VALUES)], itemgetter(*_TEXTS, *_VALUES)
_CACHED = 20_000


@lru_cache
def _term(name: str) -> NamedNode:
    prefix, _, local = name.partition(":")
    first, *rest = local.split("_")
    return NamedNode(PREFIXES[prefix] + first + "".join(map(str.title, rest)))


def _node(iri: str, id: str, prefix: str) -> NamedNode:
    try:
        return NamedNode(iri)
    except ValueError:  # an id that only looks like an IRI
        return NamedNode(PREFIXES[prefix] + quote(id, safe=":"))


@lru_cache(_CACHED)
def _entity(id: str | None) -> NamedNode | None:
    return _node(entity_iri(id), id, "entity") if id else None


def _relation(id: str | None) -> NamedNode | None:
    return _node(relation_iri(id), id, "relation") if id else None


def _own(kind: str, id: str) -> NamedNode:
    return NamedNode(f"urn:kgevent:{kind}:{quote(id, safe='')}")


@lru_cache(_CACHED)
def _time(value: str | None) -> Literal | None:
    return (
        Literal(value, datatype=_term("xsd:date" if len(value) == DATE_LENGTH else "xsd:dateTime")) if value else None
    )


# Most values recur, and making one costs more than finding it.
_literal = lru_cache(_CACHED, typed=True)(Literal)


def _about(subject: Any, properties: Iterable[tuple[str, Any]]) -> list[Triple]:
    return [
        Triple(subject, _term(name), value if type(value) in (NamedNode, Literal) else _literal(value))
        for name, value in properties
        if value is not None and (type(value) is not str or value)
    ]


def graph_statements(graph: Graph) -> Iterator[Triple]:
    """Each fact is a plain triple. One that has dates or a source is also described, as an rdf:Statement."""
    entities = [_entity(entity.id) for entity in graph.entities]
    relations = [_relation(id) for id in graph.relations]
    for node, entity in zip(entities, graph.entities, strict=True):
        yield from _about(
            node,
            [
                ("rdfs:label", entity.label),
                *(("skos:altLabel", alias) for alias in entity.aliases),
                ("kg:type", entity.type),
                *(("kg:ticker", ticker) for ticker in entity.tickers),
                ("schema:description", entity.description),
                ("schema:validFrom", _time(entity.start)),
                ("schema:validThrough", _time(entity.end)),
            ],
        )
    for node, label in zip(relations, graph.relations.values(), strict=True):
        yield from _about(node, [("rdfs:label", label)])
    for head, relation, tail, start, end, source in rows_of(graph.table):
        parts: Any = entities[head], relations[relation], entities[tail]
        yield Triple(*parts)
        if start or end or source:
            yield from _about(
                _own("statement", digest(*parts, start, end, source)),
                [
                    ("rdf:type", _term("rdf:Statement")),
                    *zip(("rdf:subject", "rdf:predicate", "rdf:object"), parts, strict=True),
                    ("schema:validFrom", _time(start)),
                    ("schema:validThrough", _time(end)),
                    ("kg:source", source),
                    *(("prov:wasDerivedFrom", _own("event", id)) for id in cited_events(source)),
                ],
            )


def event_statements(run: Run, shard: Shard) -> Iterator[Triple]:
    """Each event, and the document that it came from."""
    events = run.shard_events(shard).to_pylist()
    documents = run.shard_documents(shard, ["id", "title", "published", "tickers"]).to_pylist()
    for row in sorted({event["doc_row"] for event in events}):
        document = documents[row - shard.first_row]
        described = [
            ("rdf:type", _term("kg:Document")),
            ("schema:identifier", document["id"]),
            ("schema:headline", document["title"]),
            ("schema:datePublished", _time(document["published"])),
            *(("kg:listedTicker", ticker) for ticker in document["tickers"]),
        ]
        yield from _about(_own("document", str(row)), described)
    for event in events:
        spans = ((name, event[name]) for name in ("actor_span", "action_span", "object_span"))
        described = [
            ("rdf:type", _term("kg:Event")),
            ("prov:wasDerivedFrom", _own("document", str(event["doc_row"]))),
            ("schema:datePublished", _time(event["published"])),
            *zip(_PLAIN_NAMES, _plain_values(event), strict=True),
            *(("kg:modifier", modifier) for modifier in event["modifiers"]),
            *((f"kg:{name}", f"{span[0]},{span[1]}") for name, span in spans if span),
            ("kg:actorEntity", _entity(event["actor_entity"])),
            ("kg:objectEntity", _entity(event["object_entity"])),
            ("kg:relation", _relation(event["relation"])),
            ("kg:eventType", event["type"]),
        ]
        node = _own("event", event["id"])
        yield from _about(node, described)
        for kind, parts in (("party", event["parties"]), ("amount", event["amounts"])):
            for number, part in enumerate(parts):
                part_node = _own(kind, f"{event['id']}-{number}")
                yield from _about(node, [(f"kg:{kind}", part_node)])
                yield from _about(part_node, _properties(part))


def _properties(part: dict[str, Any]) -> list[tuple[str, Any]]:
    """Of a party or an amount."""
    written = part | {"span": "{},{}".format(*part["span"]), "entity": _entity(part.get("entity"))}
    if "ticker" in written:  # kg:ticker is an entity's own
        written["party_ticker"] = written.pop("ticker")
    return [(f"kg:{name}", value) for name, value in written.items()]


def as_turtle(statements: Iterable[Triple]) -> bytes:
    """Such texts may be joined: Turtle lets a prefix be declared again."""
    return serialize(statements, format=RdfFormat.TURTLE, prefixes=PREFIXES) or b""
