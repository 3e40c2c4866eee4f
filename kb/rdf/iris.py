"""Graph ids as IRIs, and back. Wikidata's ids stay short (Q312), so that files in different formats merge."""

import re
from contextlib import suppress
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "schema": "http://schema.org/",
    "prov": "http://www.w3.org/ns/prov#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "kg": "urn:kgevent:term:",
    "entity": "urn:kgevent:entity:",
    "relation": "urn:kgevent:relation:",
}
_IRI = re.compile(r"(?:https?://|urn:)[^\s<>\"{}|\\^`\x00-\x20]+")
_WIKIDATA = re.compile(r"https?://www\.wikidata\.org/(?:entity|prop/direct)/([QP]\d+)")


def entity_iri(id: str) -> str:
    return _iri(id, "entity", "wd" if re.fullmatch(r"Q\d+", id) else "")


def relation_iri(id: str) -> str:
    return _iri(id, "relation", "wdt" if re.fullmatch(r"P\d+", id) else "")


def own_iri(kind: str, id: str) -> str:
    """Of an event, a document or another thing that is no part of a graph."""
    return f"urn:kgevent:{kind}:{quote(id, safe='')}"


def _iri(id: str, own: str, wikidata: str) -> str:
    if _IRI.fullmatch(id):
        with suppress(ValueError):  # it may only look like one
            return NamedNode(id).value
    return PREFIXES[wikidata or own] + quote(id, safe=":")


def short_id(iri: str) -> str:
    if iri.startswith((PREFIXES["entity"], PREFIXES["relation"])):
        return unquote(iri.split(":", 3)[3])
    match = _WIKIDATA.fullmatch(iri)
    return match[1] if match else iri
