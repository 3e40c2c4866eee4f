"""SPARQL over a graph in memory. No query reaches the network or another file."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

import rdflib
import rdflib.store
from pyoxigraph import Literal, NamedNode, Quad, Store, Triple
from rdflib.plugins.sparql import prepareQuery
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.parserutils import CompValue
from rdflib.query import Result

from kgevent.errors import KgeventError
from kgevent.kb.rdf.iris import PREFIXES
from kgevent.readers.sources import open_text, rereadable
from kgevent.store.export import write_csv
from kgevent.store.outputs import Output

_REMOTE = ("ServiceGraphPattern", "DatasetClause")
_PLAIN = PREFIXES["xsd"] + "string"


def run_query(text: str, statements: Iterable[Triple]) -> Result:
    """SELECT, ASK, CONSTRUCT or DESCRIBE. The prefixes of iris.py are declared already."""
    try:
        if any(name in _REMOTE for name in _clause_names(parseQuery(text))):
            raise KgeventError("The query uses SERVICE or FROM, which would read other sources. Give those as --kb.")
        query = prepareQuery(text, initNs=PREFIXES)
    except KgeventError:
        raise
    except Exception as error:  # rdflib raises a bare Exception for an unknown prefix
        raise KgeventError(f"This is not a SPARQL SELECT, ASK, CONSTRUCT or DESCRIBE query: {error}.") from error
    store = rdflib.Graph(_Statements(statements), bind_namespaces="none")
    try:
        result = store.query(query)
        len(result)  # evaluation is lazy
    except Exception as error:
        raise KgeventError(f"The query failed: {error}. Check its functions and their arguments.") from error
    if result.graph is not None:
        for prefix, iri in PREFIXES.items():
            result.graph.bind(prefix, iri, replace=True)
    return result


def query_text(argument: str) -> str:
    """The query itself, given the query, its file or `-`."""
    if argument != "-" and not argument.endswith((".rq", ".sparql")):
        return argument
    with rereadable(Path(argument)) as path, open_text(path) as stream:
        return stream.read()


def write_result(result: Result, as_json: bool) -> None:
    """To standard output: rows as CSV, a graph as Turtle, and the answer to ASK as true or false."""
    if result.graph is not None:
        print(result.graph.serialize(format="json-ld" if as_json else "turtle"))
    elif as_json:
        print((result.serialize(format="json") or b"").decode())
    elif result.type == "ASK":
        print(str(result.askAnswer).lower())
    else:
        import pandas as pd

        columns = result.vars or []
        rows = [[_cell(row.get(column)) for column in columns] for row in result.bindings]
        write_csv(pd.DataFrame(rows, columns=list(map(str, columns))).convert_dtypes(), Output("-"))


def _cell(term: Any) -> Any:
    """Numbers stay numbers, so that -1 is not escaped as a formula."""
    value = term.toPython() if isinstance(term, rdflib.Literal) else term
    if isinstance(value, int | float | Decimal):
        return float(value) if isinstance(value, Decimal) else value
    return None if term is None else str(term)


def _clause_names(node: Any) -> Iterator[str]:
    if isinstance(node, CompValue):
        yield node.name
        node = node.values()
    if isinstance(node, Iterable) and not isinstance(node, str):
        for child in node:
            yield from _clause_names(child)


class _Statements(rdflib.store.Store):
    """rdflib's view of an Oxigraph store, which fills many times faster than rdflib's own and is far smaller."""

    def __init__(self, statements: Iterable[Triple]) -> None:
        super().__init__()
        self._quads = Store()
        self._quads.bulk_extend(Quad(*statement) for statement in statements)

    def triples(self, pattern: Any, context: Any = None) -> Iterator[Any]:
        try:
            quads = self._quads.quads_for_pattern(*map(_to_oxigraph, pattern))
        except (TypeError, ValueError):  # a literal as the subject, or a malformed IRI, matches nothing
            return
        for quad in quads:
            yield (_to_rdflib(quad.subject), _to_rdflib(quad.predicate), _to_rdflib(quad.object)), iter(())


def _to_oxigraph(term: Any) -> Any:
    if not isinstance(term, rdflib.Literal):
        return None if term is None else NamedNode(term)
    return Literal(str(term), language=term.language, datatype=_to_oxigraph(term.datatype))


@lru_cache(100_000)
def _to_rdflib(term: Any) -> Any:
    if isinstance(term, NamedNode):
        return rdflib.URIRef(term.value)
    return rdflib.Literal(term.value, datatype=None if term.datatype.value == _PLAIN else term.datatype.value)
