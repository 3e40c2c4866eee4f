"""The link stage: a run's own copy of its graph, its link shards, and the facts that its news adds."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from kgevent.collector import collector_paused
from kgevent.console import progress
from kgevent.errors import KgeventError
from kgevent.kb.graph import MAX_NEIGHBOURS, NEWS, Entity, Fact, Graph, rows_of, table_of
from kgevent.kb.linker import Linker
from kgevent.kb.linker.claims import Claim
from kgevent.kb.names import SHARED_LISTS
from kgevent.kb.vocabulary import relation_labels
from kgevent.records import EVENT_SCHEMA, TEXT_FIELDS, Document, Event, to_documents, to_events, to_table
from kgevent.stamps import stamp
from kgevent.store import files
from kgevent.store.run import Run
from kgevent.store.shards import Shard, ShardFiles
from kgevent.store.workers import Workers
from kgevent.text import lexicon
from kgevent.times import published_by

LINKER = stamp(Path(__file__).parent, lexicon.STAMP, SHARED_LISTS)

_READ = ("published", "actor", "action", "object", "predicate", "voice", "field", "actor_span", "object_span",
         "actor_class", "object_class", "type", "parties")  # fmt: skip
_WRITTEN = ("actor_entity", "object_entity", "actor_ticker", "object_ticker", "relation", "actor_class", "object_class",
            "parties")  # fmt: skip
_LINK_SCHEMA = pa.schema([EVENT_SCHEMA.field(name) for name in _WRITTEN])
_CLAIM_SCHEMA = pa.schema([(f"claim_{name}", pa.string()) for name in Claim._fields])
_NO_CLAIM = (None,) * len(Claim._fields)


def store_graph(run: Run, fingerprint: str, sources: list[str], build: Callable[[], Graph]) -> None:
    """Make this the run's graph. It is whole on disk before the manifest names it."""
    folder = run.path / "graph" / fingerprint
    if not folder.exists():
        build().save(folder)
    run.record(link={"graph": fingerprint, "linker": LINKER}, graph_sources=sources)


def is_linked(run: Run) -> bool:
    return run.manifest.get("link", {}).get("linker") == LINKER and not run.link_files.missing(run.shards)


def link_shards(run: Run, workers: Workers) -> None:
    """Link the shards that have no links yet. The caller holds the lock."""
    if run.manifest["link"]["linker"] != LINKER:
        run.record(link=run.manifest["link"] | {"linker": LINKER})
    if missing := run.link_files.missing(run.shards):
        lexicon.compiled()
        try:
            with progress("Linking", len(missing)) as advance, collector_paused():
                for _ in workers.map(partial(_link_shard, run.path), missing):
                    advance(1)
        finally:
            _linker.cache_clear()
    run.link_files.drop_stale()
    ShardFiles(run.path / "graph", run.manifest["link"]["graph"]).drop_stale()


def _graph_folder(run: Run) -> Path:
    if "link" not in run.manifest:
        raise KgeventError(f"{run.path} has no graph yet. Run `kgevent link` first.")
    return run.path / "graph" / run.manifest["link"]["graph"]


@lru_cache(maxsize=1)
def _linker(folder: Path) -> Linker:
    return Linker(Graph.load(folder))


@collector_paused()
def _link_shard(run_path: Path, shard: Shard) -> None:
    run = Run(run_path)
    table = run.shard_events(shard, [*_READ, "doc_row"], links=False)
    events = [Event(**dict(zip(_READ, row, strict=True))) for row in rows_of(table.select(_READ))]
    columns = ["id", *TEXT_FIELDS, "tickers", "triple"]
    documents = [
        Document(id, None, *rest) for id, *rest in rows_of(run.shard_documents(shard, columns).select(columns))
    ]
    rows = table["doc_row"].to_numpy() - shard.first_row
    claims = _linker(_graph_folder(run)).link(events, [documents[row] for row in rows])
    parts = to_table(events, _LINK_SCHEMA), table_of([claim or _NO_CLAIM for claim in claims], _CLAIM_SCHEMA)
    linked = pa.table({name: part[name] for part in parts for name in part.column_names})
    files.write_parquet(run.link_files.path(shard), linked)


def relinker(folder: Path) -> Callable[[pa.Table, pa.Table], pa.Table]:
    """What links a table of events, given the document of each, with the graph in `folder` and not with the run's."""
    linker = Linker(Graph.load(folder))

    def relink(table: pa.Table, documents: pa.Table) -> pa.Table:
        events = to_events(table)
        linker.link(events, to_documents(documents))
        return to_table(events).append_column("doc_row", table["doc_row"])

    return relink


def stored_graph(run: Run) -> Graph:
    """The graph that the run was linked with, as it was loaded."""
    return Graph.load(_graph_folder(run))


def run_graph(run: Run, until: str | None = None) -> Graph:
    """The stored graph as of `until`, and the facts that the run's events had stated by then.

    A fact from the news starts at its first report, and its source names that event.
    Plans, rumours and denials add none.
    """
    graph = stored_graph(run).as_of(until)
    facts: dict[tuple[str, ...], Fact] = {}
    labels: dict[str, str] = {}
    for published, event_id, *fields in _stated_claims(run, until):
        claim = Claim(*fields)
        labels.setdefault(claim.head, claim.head_label)
        labels.setdefault(claim.tail, claim.tail_label)
        facts.setdefault(claim[:3], Fact(*claim[:3], published and published[:10], None, NEWS + event_id))
    extended = graph.extended((Entity(id, label) for id, label in labels.items()), facts.values())
    known = relation_labels()
    extended.relations.update({id: known[id] for id in extended.relations if id in known and id not in graph.relations})
    return extended


def _stated_claims(run: Run, until: str | None) -> list[tuple[str, ...]]:
    """(published, event id, *claim), earliest first and undated last."""
    claims: list[tuple[str, ...]] = []
    for shard in run.shards:
        events = run.shard_events(shard, ["published", "id", "negated", "modality"], links=False)
        found = files.read_parquet(run.link_files.path(shard), _CLAIM_SCHEMA.names)
        stated = pc.and_(pc.equal(events["modality"], "stated"), pc.invert(events["negated"]))
        keep = pc.and_(stated, found["claim_head"].is_valid()).to_numpy() & published_by(events["published"], until)
        table = found.add_column(0, "id", events["id"]).add_column(0, "published", events["published"])
        claims += rows_of(table.filter(keep.astype(bool)))
    return sorted(claims, key=lambda claim: (claim[0] or "9", claim[1]))


def linked_subgraph(run: Run, until: str | None = None, max_neighbours: int = MAX_NEIGHBOURS) -> Graph:
    """The part of `run_graph` that the news up to `until` touches: its entities, and their neighbours."""
    graph = run_graph(run, until)
    ids = {entity.id for entity in graph.entities if entity.id.startswith(NEWS)}
    for shard in run.shards:
        events = run.shard_events(shard, ["published", "actor_entity", "object_entity"])
        events = events.filter(published_by(events["published"], until))
        ids.update(events["actor_entity"].unique().to_pylist(), events["object_entity"].unique().to_pylist())
    return graph.subgraph(ids, max_neighbours)
