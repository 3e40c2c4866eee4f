"""Links a run: its own copy of its graph, the names that its feed teaches, its link shards, its threads."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.collector import collector_paused
from kgevent.console import progress
from kgevent.errors import KgeventError
from kgevent.kb.graph import Graph, rows_of
from kgevent.kb.linker import Linker
from kgevent.kb.linker.feed_names import FeedNames
from kgevent.kb.linker.tags import naming_texts
from kgevent.kb.names import SHARED_LISTS
from kgevent.kb.news.reports import Report, reports_of
from kgevent.kb.news.subjects import Subject, subject_of
from kgevent.kb.news.threads import Threads
from kgevent.kb.stage.party_table import party_table_path, write_party_table
from kgevent.records import EVENT_SCHEMA, TEXT_FIELDS, Document, Event, to_documents, to_events, to_table
from kgevent.stamps import stamp
from kgevent.store import files
from kgevent.store.run import Run
from kgevent.store.shards import Shard, ShardFiles
from kgevent.store.workers import Workers
from kgevent.text import lexicon
from kgevent.times import DATE_LENGTH, known_at

LINKER = stamp(Path(__file__).parents[1], lexicon.STAMP, SHARED_LISTS)

_READ = ("published", "actor", "action", "object", "verb", "predicate", "voice", "negated", "modality", "verb_modality",
         "field", "sentence", "actor_span", "object_span", "actor_class", "object_class", "type",
         "source", "parties")  # fmt: skip
_WRITTEN = ("actor_entity", "object_entity", "actor_ticker", "object_ticker", "relation", "actor_class", "object_class",
            "parties")  # fmt: skip
_LINK_SCHEMA = pa.schema([EVENT_SCHEMA.field(name) for name in _WRITTEN])
_REPORTS = pa.list_(pa.struct([(name, pa.string()) for name in Report._fields]))
_SUBJECT = pa.struct(
    zip(Subject._fields, [pa.string(), pa.string(), *[pa.list_(pa.string())] * 3, pa.bool_()], strict=True)
)


def store_graph(run: Run, fingerprint: str, sources: list[str], build: Callable[[], Graph]) -> None:
    """Make this the run's graph. It is whole on disk before the manifest names it."""
    folder = run.path / "graph" / fingerprint
    if not folder.exists():
        build().save(folder)
    run.record(link={"graph": fingerprint, "linker": LINKER}, graph_sources=sources)


def is_linked(run: Run) -> bool:
    is_current = run.manifest.get("link", {}).get("linker") == LINKER
    return is_current and party_table_path(run).exists() and not run.link_files.missing(run.shards)


def link_shards(run: Run, workers: Workers) -> None:
    """Link the shards that have no links yet, and follow the threads anew. The caller holds the lock."""
    if run.manifest["link"]["linker"] != LINKER:
        run.record(link=run.manifest["link"] | {"linker": LINKER})
    if run.shards and not is_linked(run):
        lexicon.compiled()
        try:
            with collector_paused():
                _learn_names(run)
                missing = run.link_files.missing(run.shards)
                with progress("Linking", len(missing)) as advance:
                    for _ in workers.map(partial(_link_shard, run.path), missing):
                        advance(1)
                _follow_threads(run)
                write_party_table(run)
        finally:
            _linker.cache_clear()
    run.link_files.drop_stale()
    ShardFiles(run.path / "graph", run.manifest["link"]["graph"]).drop_stale()


def _graph_folder(run: Run) -> Path:
    if "link" not in run.manifest:
        raise KgeventError(f"{run.path} has no graph yet. Run `kgevent link` first.")
    return run.path / "graph" / run.manifest["link"]["graph"]


def stored_graph(run: Run) -> Graph:
    """The graph that the run was linked with, as it was loaded."""
    return Graph.load(_graph_folder(run))


def _feed_path(run: Run) -> Path:
    return run.link_files.folder / "feed.parquet"


def feed_names(run: Run) -> FeedNames:
    """What the run's tags have taught. That doesn't depend on its graph."""
    return FeedNames.from_table(files.read_parquet(_feed_path(run))) if _feed_path(run).exists() else FeedNames()


def _learn_names(run: Run) -> None:
    """News that is added may be dated earlier, so the links that it would have changed are dropped."""
    records = pa.concat_tables(_tagged_records(run, shard) for shard in run.shards).sort_by("day")
    learnt = FeedNames.learn(rows_of(records))
    if changed := learnt.first_difference(feed_names(run)):
        for shard in run.shards:
            if (pc.max(run.shard_documents(shard, ["published"])["published"]).as_py() or "") >= changed:
                run.link_files.path(shard).unlink(missing_ok=True)
    files.write_parquet(_feed_path(run), learnt.to_table())


def _tagged_records(run: Run, shard: Shard) -> pa.Table:
    """The `Record` of each document that has a date and tickers."""
    documents = run.shard_documents(shard, ["published", "tickers"])
    is_tagged = pc.and_(documents["published"].is_valid(), pc.greater(pc.list_value_length(documents["tickers"]), 0))
    events = run.shard_events(shard, ["actor", "object", "parties", "doc_row"], links=False)
    events = events.filter(is_tagged.take(pc.subtract(events["doc_row"], shard.first_row)))
    texts: list[Any] = [()] * len(documents)
    for row, own in groupby(rows_of(events.select(["doc_row", "actor", "object", "parties"])), itemgetter(0)):
        texts[row - shard.first_row] = naming_texts(event[1:] for event in own)
    days = pc.utf8_slice_codeunits(documents["published"], 0, DATE_LENGTH)
    columns = {"day": days, "tickers": documents["tickers"], "texts": pa.array(texts, pa.list_(pa.string()))}
    return pa.table(columns).filter(is_tagged)


@lru_cache(maxsize=1)
def _linker(folder: Path, feed: Path, version: int) -> Linker:
    """`version` is in the key because a cluster's workers outlive the names that they loaded."""
    return Linker(Graph.load(folder), FeedNames.from_table(files.read_parquet(feed)))


@collector_paused()
def _link_shard(run_path: Path, shard: Shard) -> None:
    run = Run(run_path)
    table = run.shard_events(shard, [*_READ, "doc_row"], links=False)
    events = [Event(**dict(zip(_READ, row, strict=True))) for row in rows_of(table.select(_READ))]
    columns = ["id", *TEXT_FIELDS, "tickers", "triple"]
    documents = [
        Document(id, None, *rest) for id, *rest in rows_of(run.shard_documents(shard, columns).select(columns))
    ]
    rows = (table["doc_row"].to_numpy() - shard.first_row).tolist()
    linker = _linker(_graph_folder(run), _feed_path(run), _feed_path(run).stat().st_mtime_ns)
    claims = linker.link(events, [documents[row] for row in rows])
    sentences = _sentences(events, rows)
    reports = [
        reports_of(event, sentence, claim, linker.graph, bool(documents[row].tickers))
        for event, sentence, claim, row in zip(events, sentences, claims, rows, strict=True)
    ]
    linked = to_table(events, _LINK_SCHEMA).append_column("reports", pa.array(reports, _REPORTS))
    subjects = pa.array(map(subject_of, events, sentences, strict=True), _SUBJECT)
    files.write_parquet(run.link_files.path(shard), linked.append_column("subject", subjects))


def _sentences(events: Sequence[Event], rows: Sequence[int]) -> list[list[Event]]:
    """For each event, all the events of its sentence."""
    places = groupby(zip(events, rows, strict=True), lambda pair: (pair[1], pair[0].field, pair[0].sentence))
    sentences = [[event for event, _ in pairs] for _, pairs in places]
    return [sentence for sentence in sentences for _ in sentence]


def linked_column(run: Run, shard: Shard, name: str) -> pa.Table:
    """A shard's `reports` or `subject`, with each event's `published` and `id`."""
    events = run.shard_events(shard, ["published", "id"], links=False).select(["published", "id"])
    return events.append_column(name, files.read_parquet(run.link_files.path(shard), [name])[name])


def _follow_threads(run: Run) -> None:
    found: list[tuple[int, int, str]] = []
    threads = {True: Threads(), False: Threads()}  # undated news has threads of its own
    for shard, row, id, day, subject in _subjects(run):
        if thread := threads[day is None].follow(id, day or 0, Subject(**subject)):
            found.append((shard, row, thread))
    run.write_threads(found)


def _subjects(run: Run) -> Iterator[tuple[Any, ...]]:
    """Shard, row, event id, day and subject, in order of time."""
    tables = []
    for shard in run.shards:
        table = linked_column(run, shard, "subject")
        places = {"shard": np.full(len(table), shard.number), "row": np.arange(len(table))}
        known = pa.array(known_at(table["published"]), from_pandas=True).cast(pa.int64())
        columns = {"id": table["id"], "day": pc.divide(known, 86_400), "subject": table["subject"], "known": known}
        tables.append(pa.table(places | columns).filter(table["subject"].is_valid()))
    return rows_of(pa.concat_tables(tables).sort_by("known").drop_columns("known"))


def relinker(folder: Path, run: Run) -> Callable[[pa.Table, pa.Table], pa.Table]:
    """What links a table of events, given the document of each, with the graph in `folder` and not with the run's."""
    linker = Linker(Graph.load(folder), feed_names(run))

    def relink(table: pa.Table, documents: pa.Table) -> pa.Table:
        events, rows = to_events(table), table["doc_row"].to_pylist()
        own = dict(zip(rows, to_documents(documents), strict=True))
        linker.link(events, map(own.__getitem__, rows))
        return to_table(events).append_column("doc_row", table["doc_row"])

    return relink
