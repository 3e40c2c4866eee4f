"""Reads RDF in the vocabularies of Wikidata, DBpedia, SKOS and schema.org, and what kb/rdf/statements.py writes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import orjson
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from kgevent.errors import KgeventError
from kgevent.kb import vocabulary
from kgevent.kb.graph import Entity
from kgevent.kb.load.builder import GraphBuilder
from kgevent.kb.load.tables import iso_day
from kgevent.kb.load.wikidata import EXCHANGE, day_of, listed_ticker
from kgevent.kb.names import data_rows
from kgevent.kb.rdf.iris import PREFIXES, short_id
from kgevent.readers.sources import open_text, suffix
from kgevent.tickers import clean_ticker

FORMATS = {".ttl": RdfFormat.TURTLE, ".nt": RdfFormat.N_TRIPLES, ".nq": RdfFormat.N_QUADS, ".trig": RdfFormat.TRIG,
           ".n3": RdfFormat.N3}  # fmt: skip
_BASE = PREFIXES["entity"] + "/"  # for relative IRIs, which must not come to hold the file's path
_WIKIDATA_PROPERTY = re.compile(r"http://www\.wikidata\.org/prop/(statement/|qualifier/|direct/|.*/)?(P\d+)")
_ITEM = NamedNode("http://wikiba.se/ontology#Item")
_QUALIFIERS = {"P580": "start", "P585": "start", "P582": "end", "P249": "ticker"}
# Pages, statements, schemas and kgevent's own events describe the data, and are not part of it.
_NOT_ENTITIES = re.compile(
    r"urn:kgevent:(?:event|document|term):|https?://(?:wikiba\.se/|www\.w3\.org/(?:19|20|ns/)"
    r"|www\.wikidata\.org/(?:wiki|value|reference|\.well-known|prop/(?!direct/))|[\w.-]*\.wik(?!idata)[a-z]+\.org/)"
)


def read_rdf(path: Path, builder: GraphBuilder) -> None:
    with open_text(path) as stream:
        _read(stream, FORMATS[suffix(path)], path, builder)


def read_json_ld(path: Path, builder: GraphBuilder) -> None:
    import rdflib

    with open_text(path) as stream:
        text = stream.read()
    try:
        content = _with_local_contexts(orjson.loads(text), path)
        dataset = rdflib.Dataset()
        dataset.parse(data=orjson.dumps(content), format="json-ld", base=_BASE)
        quads = dataset.serialize(format="nquads")
    except KgeventError:
        raise
    except Exception as error:  # rdflib has no error type of its own for malformed JSON-LD
        raise KgeventError(f"{path} is not valid JSON-LD ({error}). Correct it, or export it again.") from error
    _read("\n".join(sorted(quads.split("\n"))), RdfFormat.N_QUADS, path, builder)


def _with_local_contexts(node: Any, path: Path, is_context: bool = False) -> Any:
    """rdflib would download a context that is given by address. schema.org's is replaced, and any other refused."""
    if isinstance(node, list):
        return [_with_local_contexts(item, path, is_context) for item in node]
    if isinstance(node, dict) and "@import" not in node:
        return {key: _with_local_contexts(value, path, key == "@context") for key, value in node.items()}
    if isinstance(node, str) and is_context and re.fullmatch(r"https?://schema\.org(/.*)?", node):
        return {"@vocab": PREFIXES["schema"], "id": "@id", "type": "@type"}
    if isinstance(node, dict) or (isinstance(node, str) and is_context):
        address = node["@import"] if isinstance(node, dict) else node
        raise KgeventError(
            f"{path} takes its @context from {address}, and reading a graph never uses the network or other files. "
            "Paste that context into the file."
        )
    return node


def _read(source: IO[str] | str, format: RdfFormat, path: Path, builder: GraphBuilder) -> None:
    try:
        _StatementReader(builder).read(parse(source, format, base_iri=_BASE, lenient=True))
    except SyntaxError as error:
        raise KgeventError(f"{path}, line {error.lineno}: {error.msg}. Correct it, or export it again.") from error


class _StatementReader:
    def __init__(self, builder: GraphBuilder) -> None:
        self._builder = builder
        self._roles = {iri: role for role, iris in data_rows("rdf_terms.tsv") for iri in iris.split()}
        self._meaning = lru_cache(None)(self._role_and_relation)
        self._id = lru_cache(500_000)(self._entity_id)
        self._blanks: dict[str, str] = {}
        self._values: dict[str, dict[str, list[str]]] = defaultdict(dict)  # subject -> role -> values
        self._statements: set[str] = set()
        self._precisions: dict[str, int] = {}
        self._relations: set[str] = set()

    def read(self, quads: Iterable[Any]) -> None:
        for subject_term, predicate, value, _ in quads:
            role, relation = self._meaning(predicate)
            if role == "precision" and value.value.isdigit():
                self._precisions[subject_term.value] = int(value.value)
            if not role or role == "precision" or not (subject := self._id(subject_term)):
                continue
            if role.endswith(" node"):
                self._note(subject, role, value.value)
            elif type(value) is Literal:
                if (
                    role != "fact"
                    and (value.language or "en").startswith(("en", "mul"))
                    and (text := value.value.strip())
                ):
                    role = "alias" if role == "label" and value.language not in (None, "en") else role
                    self._note(subject, "text" if role == "tail" else role, text)
            elif target := self._id(value):
                self._add_link(subject, role, relation, target)
            elif value == _ITEM:
                self._values.setdefault(subject, {})
        for subject, values in self._values.items():
            if subject in self._statements:
                self._add_statement(values)
            elif subject in self._relations or re.fullmatch(r"P\d+", subject):
                self._builder.relation(subject, values.get("label", [""])[0])
            else:
                self._builder.entity(_entity(subject, values))

    def _add_link(self, subject: str, role: str, relation: str, target: str) -> None:
        if role == "fact":
            self._builder.fact(subject, relation, target)
        elif role == "class":
            self._builder.fact(subject, vocabulary.INSTANCE_OF, target)
            if "/" in target:
                self._builder.suggest_label(target, re.sub(r"\d{9}$", "", vocabulary.readable(target)).lower())
        elif role == "same" and re.fullmatch(r"Q\d+", target):  # DBpedia's other sameAs links lead to translations
            self._builder.same(subject, target)
        elif role == "claim":
            self._statements.add(target)
            self._note(target, "head", subject)
            self._note(target, "relation", relation)
        elif role in ("head", "relation", "tail", "rank"):
            self._statements.add(subject)
            self._note(subject, role, target)

    def _note(self, subject: str, role: str, value: str) -> None:
        self._values[subject].setdefault(role, []).append(value)

    def _add_statement(self, values: dict[str, list[str]]) -> None:
        """A fact with qualifiers: Wikidata's statement nodes, or RDF reification."""
        head, relation, tail, rank = (values.get(role, [""])[0] for role in ("head", "relation", "tail", "rank"))
        if not head or not relation or rank:
            return
        if tickers := values.get("ticker") or (relation == "P249" and values.get("text")):
            exchange = tail if relation == EXCHANGE else ""
            self._builder.entity(Entity(head, tickers=[listed_ticker(ticker, exchange) for ticker in tickers]))
        for role in ("start", "end"):  # a year is written as its 1 January, and another node says that it is a year
            if precision := self._precisions.get(values.get(f"{role} node", [""])[0]):
                values[role] = [day_of(values.get(role, [""])[0], precision) or ""]
        if tail:
            self._builder.fact(head, relation, tail, *_period(values), values.get("source", [""])[0])

    def _role_and_relation(self, predicate: NamedNode) -> tuple[str, str]:
        iri = predicate.value.replace("https://schema.org/", PREFIXES["schema"])
        if match := _WIKIDATA_PROPERTY.fullmatch(iri):
            kind, id = match.groups()
            if kind == "qualifier/value/" and id in _QUALIFIERS:
                return f"{_QUALIFIERS[id]} node", id
            roles = {None: "claim", "statement/": "tail", "qualifier/": _QUALIFIERS.get(id, "")}
            return (roles | {"direct/": "ticker" if id == "P249" else "fact"}).get(kind, ""), id
        if iri == "http://wikiba.se/ontology#timePrecision":
            return "precision", ""
        if iri in self._roles:
            return self._roles[iri].replace("ignored", ""), ""
        if iri.startswith((PREFIXES["kg"], PREFIXES["prov"], "http://wikiba.se/")):
            return "", ""
        if re.fullmatch(r"(stock |ticker )?(ticker|symbol)", vocabulary.readable(iri).lower()):
            return "ticker", ""
        self._relations.add(short_id(iri))
        return "fact", short_id(iri)

    def _entity_id(self, term: Any) -> str | None:
        if type(term) is BlankNode:  # numbered, since parsers name them at random
            return self._blanks.setdefault(term.value, f"_:{self._builder.files}.{len(self._blanks)}")
        if type(term) is not NamedNode:
            return None
        if _NOT_ENTITIES.match(term.value):
            return "deprecated" if term.value.endswith("#DeprecatedRank") else None
        return short_id(term.value).lstrip("/")


def _period(values: dict[str, list[str]]) -> tuple[str | None, str | None]:
    days: list[str | None] = [None, None]
    for i, role in enumerate(("start", "end")):
        with suppress(ValueError):  # public graphs hold years before 1 and "unknown"
            days[i] = iso_day(values.get(role, [""])[0])
    return days[0], days[1]


def _entity(id: str, values: dict[str, list[str]]) -> Entity:
    label, *aliases = dict.fromkeys(
        [*values.get("preferred", ()), *values.get("label", ()), *values.get("alias", ())]
    ) or [""]
    tickers = [clean_ticker(ticker) for ticker in values.get("ticker", ())]
    type, description = (values.get(role, [""])[0] for role in ("type", "description"))
    return Entity(id, label, aliases, type, tickers, description, *_period(values))
