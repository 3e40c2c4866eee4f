"""Builds a graph of listed companies from Wikidata's SPARQL service."""

import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version

import requests
from rdflib import Literal
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from kgevent.console import log, progress
from kgevent.errors import KgeventError
from kgevent.kb.graph import Entity, Graph
from kgevent.kb.load.builder import TAIL_TYPES, GraphBuilder
from kgevent.kb.load.wikidata import day_of
from kgevent.kb.rdf.iris import PREFIXES, short_id
from kgevent.tickers import ticker_key

BATCH = 50
# Classes, industry, country, seat, executives, board, founders, owners, parents, subsidiaries, products, listings.
PROPERTIES = ("P31", "P452", "P17", "P159", "P169", "P488", "P3320", "P112", "P127", "P1830", "P749", "P355", "P1056",
              "P414", "P361")  # fmt: skip
_US_EXCHANGES = ("Q13677", "Q82059")  # NYSE and Nasdaq

_DECLARED = {
    **{prefix: PREFIXES[prefix] for prefix in ("wd", "wdt", "rdfs", "skos", "schema")},
    "wikibase": "http://wikiba.se/ontology#",
    **{prefix: f"http://www.wikidata.org/prop/{path}"
       for prefix, path in {"p": "", "ps": "statement/", "pq": "qualifier/", "pqv": "qualifier/value/"}.items()},
}  # fmt: skip
_CURRENT = "FILTER NOT EXISTS { ?statement wikibase:rank wikibase:DeprecatedRank }"
_LISTINGS = """SELECT ?item ?ticker ?exchange ?end WHERE {
  { VALUES ?ticker { %(values)s } ?statement pq:P249 ?ticker . ?item p:P414 ?statement .
    OPTIONAL { ?statement ps:P414 ?exchange } OPTIONAL { ?statement pq:P582 ?end } %(current)s }
  UNION { VALUES ?ticker { %(values)s } ?item wdt:P249 ?ticker } }"""
_FACTS = """SELECT ?item ?claim ?value ?start ?startPrecision ?end ?endPrecision WHERE {
  VALUES ?item { %(values)s } VALUES (?claim ?simple) { %(properties)s }
  ?item ?claim ?statement . ?statement ?simple ?value . %(current)s
  OPTIONAL { ?statement pq:P580 ?start OPTIONAL { ?statement pqv:P580/wikibase:timePrecision ?startPrecision } }
  OPTIONAL { ?statement pq:P585 ?start OPTIONAL { ?statement pqv:P585/wikibase:timePrecision ?startPrecision } }
  OPTIONAL { ?statement pq:P582 ?end OPTIONAL { ?statement pqv:P582/wikibase:timePrecision ?endPrecision } } }"""
_NAMES = """SELECT ?item ?kind ?name (LANG(?name) AS ?language) WHERE {
  VALUES ?item { %(values)s } VALUES ?kind { rdfs:label skos:altLabel schema:description }
  ?item ?kind ?name FILTER (LANG(?name) IN ("en", "mul")) }"""

_SIDES = ("start", "end")

Row = dict[str, str]


def fetch_graph(tickers: Sequence[str], endpoint: str, contact: str | None = None) -> Graph:
    """The companies with these tickers, their facts, and the names of all that those facts mention."""
    builder = GraphBuilder()
    with _session(contact) as session:
        companies = _companies(session, endpoint, tickers)
        items = dict.fromkeys(companies.values())
        for ticker, item in companies.items():
            builder.entity(Entity(item, type="company", tickers=[ticker]))
        for row in _ask(session, endpoint, "Facts", _FACTS, [f"wd:{item}" for item in items]):
            if value := _item(row["value"]):
                start, end = (day_of(row.get(side, ""), int(row.get(f"{side}Precision", 11))) for side in _SIDES)
                relation = row["claim"].rpartition("/")[2]
                builder.fact(short_id(row["item"]), relation, value, start, end)
                if TAIL_TYPES.get(relation) == "person":  # most such facts are dated, so they imply no type
                    builder.entity(Entity(value, type="person"))
                items[value] = None
        names = _ask(session, endpoint, "Names", _NAMES, [f"wd:{item}" for item in items])
        for row in sorted(names, key=lambda row: row.get("language") != "en"):  # the first label is kept
            entity, name = Entity(short_id(row["item"])), row["name"]
            if row["kind"].endswith("description"):
                builder.entity(entity._replace(description=name))
            else:
                builder.entity(
                    entity._replace(label=name) if row["kind"].endswith("#label") else entity._replace(aliases=[name])
                )
    return builder.build()


def _companies(session: requests.Session, endpoint: str, tickers: Sequence[str]) -> dict[str, str]:
    """Ticker -> item. Exchanges share tickers, so a current listing wins, and then an American one."""
    spellings = dict.fromkeys(
        form for ticker in tickers for form in (ticker, ticker.replace("-", "."), ticker_key(ticker))
    )
    rows = [
        row
        for row in _ask(session, endpoint, "Tickers", _LISTINGS, [Literal(form).n3() for form in spellings])
        if _item(row["item"])
    ]
    rows.sort(key=lambda row: ("end" in row, short_id(row.get("exchange", "")) not in _US_EXCHANGES))
    best = {ticker_key(row["ticker"]): short_id(row["item"]) for row in reversed(rows)}
    found = {ticker: best[ticker_key(ticker)] for ticker in tickers if ticker_key(ticker) in best}
    if missing := ", ".join(ticker for ticker in tickers if ticker not in found):
        advice = f"{endpoint} lists no company under {missing}. Give --kb a ticker,name table for such companies."
        if not found:
            raise KgeventError(advice)
        log.warning(advice)
    return found


def _item(iri: str) -> str | None:
    """Answers go into later queries, so only true item ids are taken."""
    item = short_id(iri)
    return item if re.fullmatch(r"Q\d+", item) else None


def _session(contact: str | None) -> requests.Session:
    if contact and not (contact.isascii() and contact.isprintable()):
        raise KgeventError(f"--contact {contact!r} must be an email address or a URL, in ASCII.")
    session, about = requests.Session(), contact or "news event toolkit"
    session.headers["User-Agent"] = f"kgevent/{version('kgevent')} ({about}) {requests.utils.default_user_agent()}"
    session.headers["Accept"] = "application/sparql-results+json"
    # urllib3 waits as long as Retry-After asks. Queries change nothing, so a POST may be repeated.
    retry = Retry(
        5,
        connect=1,
        backoff_factor=1,
        status_forcelist=(429, 502, 503, 504),
        allowed_methods=None,
        raise_on_status=False,
    )
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def _ask(session: requests.Session, endpoint: str, label: str, template: str, values: list[str]) -> Iterator[Row]:
    with progress(label, len(values)) as advance:
        for first in range(0, len(values), BATCH):
            batch = values[first : first + BATCH]
            yield from sorted(_answer(session, endpoint, template, batch), key=lambda row: sorted(row.items()))
            advance(len(batch))


def _answer(session: requests.Session, endpoint: str, template: str, batch: list[str], tries: int = 2) -> list[Row]:
    """A query that runs too long ends in a 500 or in a reply that is cut off, so it is asked again in halves."""
    header = "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in _DECLARED.items())
    properties = " ".join(f"(p:{id} ps:{id})" for id in PROPERTIES)
    query = header + template % {"values": " ".join(batch), "properties": properties, "current": _CURRENT}
    try:
        response = session.post(endpoint, data={"query": query}, timeout=(10, 90))
        if response.status_code == 403:
            raise KgeventError(
                f"{endpoint} refused the query (403: {' '.join(response.text.split())[:300]}). "
                "Wikimedia asks who is calling: give --contact your email address or URL."
            )
        response.raise_for_status()
        return [{name: term["value"] for name, term in row.items()} for row in response.json()["results"]["bindings"]]
    except (requests.RequestException, KeyError, TypeError) as error:
        if _was_too_much(error) and len(batch) > 1:
            halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
            return [row for half in halves for row in _answer(session, endpoint, template, half)]
        if _was_too_much(error) and tries > 1:
            return _answer(session, endpoint, template, batch, tries - 1)
        raise KgeventError(
            f"{endpoint} gave no SPARQL answer ({error}). Check the address and the network, then try again."
        ) from error


def _was_too_much(error: Exception) -> bool:
    if isinstance(error, requests.HTTPError):
        return error.response is not None and error.response.status_code == 500
    return isinstance(error, requests.JSONDecodeError | requests.exceptions.ChunkedEncodingError)
