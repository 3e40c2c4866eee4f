"""Fetch, describe, query and score knowledge graphs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kgevent.console import log
from kgevent.errors import KgeventError, check_choice
from kgevent.kb.graph import NEWS, Graph
from kgevent.kb.load import Sources, is_given, load_graph
from kgevent.kb.load.id_coded import is_id_coded, read_id_coded
from kgevent.kb.load.tables import read_triples
from kgevent.kb.stage.graph import run_graph
from kgevent.kb.transe import TransESettings, evaluate_transe
from kgevent.pipeline.link import linked_run
from kgevent.readers.sources import plain_name, suffix
from kgevent.store.outputs import Output, UnnamedOutput
from kgevent.store.run import DEFAULT_RUN
from kgevent.tickers import clean_ticker

if TYPE_CHECKING:
    from rdflib.query import Result

    from kgevent.kb.rdf.sparql import Answer

WIKIDATA = "https://query.wikidata.org/sparql"
_SPLITS = {"train": "train", "dev": "valid", "validation": "valid", "valid": "valid", "test": "test"}
_TABLES = (".tsv", ".txt", ".csv")


def fetch(
    tickers: str | Sequence[str], out: str | Path | None = None, *, endpoint: str = WIKIDATA, contact: str | None = None
) -> Graph:
    """Write what Wikidata knows of some companies as Turtle, for `link`.

    Args:
        tickers: A list, or a text in which commas or spaces part them.
        out: The file to write. The default is wikidata.ttl.
        endpoint: The address of the SPARQL service.
        contact: Your email address or URL, which Wikimedia asks of those who run tools.

    Returns:
        The graph that was written.

    >>> fetch("AAPL, MSFT", "companies.ttl")
    """
    from kgevent.kb.load.fetch import fetch_graph
    from kgevent.kb.rdf.statements import graph_turtle

    listed = re.split(r"[,\s]+", tickers if isinstance(tickers, str) else ",".join(tickers))
    symbols = list(dict.fromkeys(filter(None, map(clean_ticker, listed))))
    if not symbols:
        raise KgeventError("--tickers is empty. Give it tickers, as in --tickers AAPL,MSFT.")
    output = Output(out) if out else UnnamedOutput("wikidata.ttl")
    if not output.is_stdout and output.path.suffix.lower() != ".ttl":
        raise KgeventError(f"--out {out}: the graph is written as Turtle, so its name must end in .ttl.")
    graph = fetch_graph(symbols, endpoint, contact)
    output.write(b"".join(graph_turtle(graph)))
    log.info(f"Wrote {len(graph.entities):,} entities and {len(graph.table):,} facts to {output}.")
    return graph


def stats(run: str | Path = DEFAULT_RUN, kb: Sources | None = None) -> dict[str, Any]:
    """Count what a graph holds.

    Args:
        run: The run folder.
        kb: Graph files or folders. The default is the run's graph, with the facts that its news states.

    Returns:
        The counts, as JSON values.

    >>> stats(kb="companies.ttl")
    """
    graph = load_graph(kb) if is_given(kb) else run_graph(linked_run(run))
    labels = list(graph.relations.values())
    return {
        "entities": len(graph.entities),
        "aliases": sum(len(entity.aliases) for entity in graph.entities),
        "tickers": len({ticker for entity in graph.entities for ticker in entity.tickers}),
        "relations": len(graph.relations),
        "triples": len(graph.table),
        "dated_triples": len(graph.table) - graph.table["start"].null_count,
        "triples_from_news": sum(source.startswith(NEWS) for source in graph.table["source"].to_pylist()),
        "types": dict(Counter(entity.type or "unknown" for entity in graph.entities).most_common(20)),
        "commonest_relations": dict(Counter(labels[row] for row in graph.triples[:, 1].tolist()).most_common(20)),
    }


def query(sparql: str, run: str | Path = DEFAULT_RUN, kb: Sources | None = None) -> "Result":
    """Run a SPARQL query.

    Args:
        sparql: The query.
        run: The run folder.
        kb: Graph files or folders. The default is all that the run's Turtle export holds.

    Returns:
        rdflib's result.

    >>> list(query("SELECT * WHERE { ?s ?p ?o } LIMIT 3"))
    """
    from kgevent.kb.rdf.sparql import as_rdflib

    return as_rdflib(answer(sparql, run, kb))


def answer(sparql: str, run: str | Path, kb: Sources | None) -> "Answer":
    """`query`, as Oxigraph's own stream of results."""
    from kgevent.kb.query import run_store
    from kgevent.kb.rdf.sparql import check_query, memory_store, run_query
    from kgevent.kb.rdf.statements import graph_turtle

    check_query(sparql)
    return run_query(sparql, memory_store(graph_turtle(load_graph(kb))) if is_given(kb) else run_store(linked_run(run)))


def evaluate(
    folder: str | Path, settings: TransESettings | None = None, *, split: str = "test", forecast: bool = False
) -> dict[str, Any]:
    """Train TransE on a link prediction benchmark, and rank its held-out triples.

    Args:
        folder: It holds the train, valid and test files.
        settings: Those of TransE.
        split: The triples to rank: "test" or "valid".
        forecast: Whether to score `kb predict` instead, on an id-coded set whose fourth column is the period.

    Returns:
        The ranking figures as JSON values. They are filtered by all three files, unless they are a forecast's.

    >>> evaluate("codex-s")
    """
    check_choice("split", split, ("valid", "test"))
    if not Path(folder).is_dir():
        raise KgeventError(f"{folder}: no such folder. Give one that holds train, valid and test files of triples.")
    settings = settings or TransESettings()
    if forecast:
        from kgevent.kb.forecast.evaluation import evaluate_forecast

        return evaluate_forecast(Path(folder), split, settings) | {"split": split, "settings": asdict(settings)}
    splits = _read_splits(Path(folder))
    for name in ("train", split):
        if not splits.get(name):
            raise KgeventError(f"{folder} has no {name}.tsv with triples in it. Write one a line, with tabs between.")
    scores = evaluate_transe(splits, split, settings)
    return scores | {
        "split": split,
        "triples": {name: len(rows) for name, rows in splits.items()},
        "settings": asdict(settings),
    }


def _read_splits(folder: Path) -> dict[str, list[tuple[str, ...]]]:
    if is_id_coded(folder):
        splits = read_id_coded(folder).splits
        return {name: [tuple(map(str, row)) for row in rows[:, :3].tolist()] for name, rows in splits.items()}
    paths = {plain_name(path).stem.lower(): path for path in sorted(folder.iterdir()) if suffix(path) in _TABLES}
    return {role: read_triples(paths[name]) for name, role in _SPLITS.items() if name in paths}
