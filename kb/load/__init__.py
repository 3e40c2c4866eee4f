"""Reads the files and folders given as --kb into one graph."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from kgevent.console import log
from kgevent.errors import KgeventError
from kgevent.frames import as_pandas, each_source
from kgevent.kb.graph import GRAPH_FILES, Graph
from kgevent.kb.load.builder import GraphBuilder
from kgevent.kb.load.default import LOADERS, default_graph, default_name
from kgevent.kb.load.id_coded import add_id_coded, is_id_coded
from kgevent.kb.load.tables import NotAGraph, add_companies, read_table
from kgevent.kb.load.wikidata import read_wikidata
from kgevent.readers.companies import is_sec_list, read_sec_list
from kgevent.readers.sources import files_in, open_bytes, suffix
from kgevent.readers.workbooks import WORKBOOKS, sheets
from kgevent.stamps import stamp

DEFAULT = "default"  # as a source: the built-in graph
TABLES = "kgevent-tables-"  # starts the name of a temporary folder

_RDF = (".ttl", ".nt", ".nq", ".trig", ".n3")
_JSON = (".json", ".jsonld", ".jsonl", ".ndjson")
_SUFFIXES = (*_RDF, *_JSON, ".tsv", ".csv", ".txt", *WORKBOOKS)

Sources = str | Path | Sequence[str | Path]


def is_given(sources: Any) -> bool:
    """A DataFrame has no truth value."""
    return not (sources is None or (isinstance(sources, list | tuple | str) and not sources))


def as_list(sources: Sources) -> list[str | Path]:
    return [sources] if isinstance(sources, str | Path) else list(sources)


@contextmanager
def as_files(sources: Any) -> Iterator[list[str | Path]]:
    """The sources, with each table in memory as a file for the while."""
    with tempfile.TemporaryDirectory(prefix=TABLES) as folder:
        yield [
            source if isinstance(source, str | Path) else _table_file(source, Path(folder, f"table-{number}.csv"))
            for number, source in enumerate(each_source(sources), 1)
        ]


def _table_file(source: Any, path: Path) -> Path:
    if (table := as_pandas(source)) is None:
        raise KgeventError(f"Give a graph as files, folders or tables, not {source!r:.60}.")
    if len(table.columns) == 1 and table.index.dtype.kind != "i":  # names, by ticker
        table = table.set_axis(["name"], axis=1).rename_axis("ticker")
    cells = table.map(lambda cell: "|".join(cell) if getattr(cell, "ndim", 0) or isinstance(cell, list) else cell)
    cells.to_csv(path, index=table.index.name is not None)
    return path


def load_graph(sources: Any = DEFAULT) -> Graph:
    """One graph from files, folders, tables in memory, saved graphs and "default", which is the built-in graph."""
    with as_files(sources) as paths:
        return _load(paths)


def _load(sources: list[str | Path]) -> Graph:
    builder = GraphBuilder()
    for source in sources:
        if _is_default(source) or _is_stored(Path(source)):
            graph = default_graph() if _is_default(source) else Graph.load(source)
            if len(sources) == 1:
                return graph
            builder.files += 1
            builder.add(graph)
            continue
        before = len(builder)
        is_coded = is_id_coded(Path(source))
        if is_coded:
            builder.files += 1
            add_id_coded(Path(source), builder)
        for path in () if is_coded else _files(Path(source)):
            builder.files += 1
            try:
                _read(path, builder)
            except NotAGraph as error:
                if path == Path(source):
                    raise
                log.warning(f"Skipped {error}")
        if len(builder) == before:
            raise KgeventError(f"{source} holds no entities and no facts. Give --kb a graph or a ticker,name table.")
    return builder.build()


def source_files(sources: Sources) -> list[Path]:
    """The user's files among the sources."""
    paths = [Path(source) for source in as_list(sources) if not _is_default(source)]
    return [
        file for path in paths for file in ([*map(path.joinpath, GRAPH_FILES)] if _is_stored(path) else _files(path))
    ]


def fingerprint(sources: Sources) -> str:
    """Changes with the content of the sources and with the loaders, and not with where the sources lie."""
    parts = [default_name() if _is_default(source) else source_files(source) for source in as_list(sources)]
    return stamp(LOADERS, parts)


def _is_default(source: str | Path) -> bool:
    return str(source) == DEFAULT and not Path(source).exists()


def _is_stored(folder: Path) -> bool:
    return (folder / GRAPH_FILES[0]).exists()


def _files(source: Path) -> list[Path]:
    if source.is_dir():  # link prediction sets keep false triples beside the true ones
        return [path for path in files_in(source, _SUFFIXES, warn=False) if "negative" not in path.name.lower()]
    if not source.is_file():
        raise KgeventError(f"{source}: no such file or folder. Give --kb a graph that is on this machine.")
    if suffix(source) not in _SUFFIXES:
        raise KgeventError(f"{source}: a graph's file name must end in one of {', '.join(_SUFFIXES)}.")
    return [source]


def _read(path: Path, builder: GraphBuilder) -> None:
    if suffix(path) in _RDF or (suffix(path) in _JSON and _is_json_ld(path)):
        from kgevent.kb.load import rdf

        (rdf.read_rdf if suffix(path) in _RDF else rdf.read_json_ld)(path, builder)
    elif suffix(path) in _JSON and is_sec_list(path):
        add_companies(read_sec_list(path), builder)
    elif suffix(path) in _JSON:
        read_wikidata(path, builder)
    elif suffix(path) in WORKBOOKS:
        _read_workbook(path, builder)
    else:
        read_table(path, builder)


def _read_workbook(path: Path, builder: GraphBuilder) -> None:
    """A sheet that is no table of a graph, such as one of notes, is passed over."""
    before = len(builder)
    for name, sheet in sheets(path):
        try:
            with suppress(NotAGraph):
                read_table(sheet, builder)
        except KgeventError as error:
            raise KgeventError(str(error).replace(str(sheet), f"{path}, sheet {name}")) from error
    if len(builder) == before:
        raise NotAGraph(f"{path}: no sheet has a header such as ticker,name or id,label or head,relation,tail.")


def _is_json_ld(path: Path) -> bool:
    with open_bytes(path) as stream:
        return suffix(path) == ".jsonld" or bool(re.search(rb'"@(context|graph|id)"\s*:', stream.read(1 << 16)))
