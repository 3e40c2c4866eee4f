"""SPARQL by Oxigraph's engine. No query reaches the network or another file."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyoxigraph
from pyoxigraph import QueryBoolean, QueryResultsFormat, QuerySolutions, QueryTriples, RdfFormat, Store

from kgevent.errors import KgeventError
from kgevent.kb.rdf.iris import PREFIXES
from kgevent.readers.sources import open_text, rereadable
from kgevent.store.outputs import Output
from kgevent.store.spreadsheets import write_rows

if TYPE_CHECKING:
    from rdflib.query import Result

Answer = QuerySolutions | QueryBoolean | QueryTriples
_REMOTE = ("ServiceGraphPattern", "DatasetClause")
_MAY_BE_REMOTE = re.compile(r"service|(?<!prov:wasDerived)(?<!schema:valid)from|\\u", re.IGNORECASE)
_NUMBERS = {PREFIXES["xsd"] + name: read for name, read in {"integer": int, "decimal": float, "double": float}.items()}


def memory_store(turtle: Iterable[bytes]) -> Store:
    store = Store()
    store.bulk_load(b"".join(turtle), RdfFormat.TURTLE)
    return store


def check_query(text: str) -> None:
    """Refuse a mistake before a store is built for it."""
    try:
        if _MAY_BE_REMOTE.search(text) and _is_remote(text):
            raise KgeventError("The query uses SERVICE or FROM, which would read other sources. Give those as --kb.")
        Store().query(text, prefixes=PREFIXES)
    except KgeventError:
        raise
    except Exception as error:  # rdflib's parser and Oxigraph's have errors of their own
        raise KgeventError(f"This is not a SPARQL SELECT, ASK, CONSTRUCT or DESCRIBE query: {error}.") from error


def _is_remote(text: str) -> bool:
    """Oxigraph would call the service, and shows no parse tree. rdflib does, but takes a while to import."""
    from rdflib.plugins.sparql.parser import parseQuery
    from rdflib.plugins.sparql.parserutils import CompValue

    def clause_names(node: Any) -> Iterator[str]:
        if isinstance(node, CompValue):
            yield node.name
            node = node.values()
        if isinstance(node, Iterable) and not isinstance(node, str):
            for child in node:
                yield from clause_names(child)

    return any(name in _REMOTE for name in clause_names(parseQuery(text)))


def run_query(text: str, store: Store) -> Answer:
    """A query that has passed `check_query`. The prefixes of iris.py are declared already."""
    return store.query(text, prefixes=PREFIXES)


def query_text(argument: str) -> str:
    """The query itself, given the query, its file or `-`."""
    if argument != "-" and not argument.endswith((".rq", ".sparql")):
        return argument
    with rereadable(Path(argument)) as path, open_text(path) as stream:
        return stream.read()


def as_rdflib(answer: Answer) -> "Result":
    import rdflib
    from rdflib.plugins.sparql.results.jsonresults import JSONResult

    if not isinstance(answer, QueryTriples):
        import orjson

        return JSONResult(orjson.loads(answer.serialize(format=QueryResultsFormat.JSON) or b""))
    result = rdflib.query.Result("CONSTRUCT")
    result.graph = rdflib.Graph(bind_namespaces="none")
    result.graph.parse(data=answer.serialize(format=RdfFormat.N_TRIPLES), format="nt")
    for prefix, iri in PREFIXES.items():
        result.graph.bind(prefix, iri)
    return result


def write_answer(answer: Answer, as_json: bool) -> None:
    """To standard output: rows as CSV, a graph as Turtle, and the answer to ASK as true or false."""
    if isinstance(answer, QueryTriples):
        text = pyoxigraph.serialize(
            answer, format=RdfFormat.JSON_LD if as_json else RdfFormat.TURTLE, prefixes=PREFIXES
        )
        sys.stdout.write((text or b"").decode() + "\n")
    elif as_json:
        print((answer.serialize(format=QueryResultsFormat.JSON) or b"").decode())
    elif isinstance(answer, QueryBoolean):
        print(str(bool(answer)).lower())
    else:
        columns = [variable.value for variable in answer.variables]
        write_rows(columns, ([_cell(term) for term in row] for row in answer), Output("-"))


def _cell(term: Any) -> Any:
    """Numbers stay numbers, so that -1 is not escaped as a formula."""
    if isinstance(term, pyoxigraph.Literal) and term.datatype.value in _NUMBERS:
        return _NUMBERS[term.datatype.value](term.value)
    return None if term is None else getattr(term, "value", str(term))
