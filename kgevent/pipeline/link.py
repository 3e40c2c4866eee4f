"""Join a run's events to a knowledge graph."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from kgevent.console import log
from kgevent.kb.load import DEFAULT, TABLES, Sources, as_files, as_list, fingerprint, load_graph, source_files
from kgevent.kb.stage.linking import is_linked, link_shards, store_graph
from kgevent.pipeline.extract import update_events
from kgevent.store.export import write_events_jsonl
from kgevent.store.outputs import Output
from kgevent.store.run import DEFAULT_RUN, Run
from kgevent.store.workers import Workers


@dataclass(frozen=True)
class LinkSummary:
    events: int
    linked: int  # events with an entity in either slot
    with_ticker: int
    with_relation: int


def link(
    run: str | Path = DEFAULT_RUN,
    kb: Any = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    jsonl: str | Path | None = None,
) -> LinkSummary:
    """Link a run's events to a knowledge graph, of which the run keeps a copy.

    Only new news is linked, unless the content of `kb` has changed.

    Args:
        run: The run folder.
        kb: Files, folders or tables; "default" among them is the built-in graph. Without any, it is the run's
            copy, or else the built-in graph.
        workers: The number of processes. The default is all cores.
        cluster: The address of a Dask scheduler to work on.
        jsonl: A file to which the run's events are also written, as JSON Lines.

    Returns:
        The counts of what was linked.

    >>> kgevent.link("kgevent-run", ["default", "companies.csv"])
    """
    pool = Workers(workers, cluster)
    with Run(run).lock() as opened, as_files(kb) as sources:
        inputs = source_files(sources)
        output = Output(jsonl, opened, inputs) if jsonl else None
        update_events(opened, typed=True)
        _link(opened, sources, pool)
        opened.remember_inputs(path for path in inputs if not path.parent.name.startswith(TABLES))
        summary = link_summary(opened)
    log.info(
        f"Linked {summary.linked:,} of {summary.events:,} events to {', '.join(opened.manifest['graph_sources'])}: "
        f"{summary.with_ticker:,} name a listed company, and {summary.with_relation:,} state a relation."
    )
    if output:
        write_events_jsonl(opened, output)
    return summary


def update_links(run: Run) -> None:
    """Link whatever is not linked yet, to the run's graph or else to the built-in one."""
    update_events(run)
    if not is_linked(run):
        with run.lock():
            _link(run, None, Workers())


def linked_run(run: str | Path) -> Run:
    opened = Run(run)
    update_links(opened)
    return opened


def _link(run: Run, kb: Sources | None, workers: Workers) -> None:
    if kb or "link" not in run.manifest:
        sources = as_list(kb or DEFAULT)
        names = [Path(source).absolute().name for source in sources]
        store_graph(run, fingerprint(sources), names, lambda: load_graph(sources))
    link_shards(run, workers)


def link_summary(run: Run) -> LinkSummary:
    totals = [0, 0, 0, 0]
    for shard in run.shards:
        table = run.shard_events(shard, ["actor_entity", "object_entity", "actor_ticker", "object_ticker", "relation"])
        either = [pc.coalesce(table[f"actor_{name}"], table[f"object_{name}"]) for name in ("entity", "ticker")]
        counts = [len(table), *(len(column) - column.null_count for column in (*either, table["relation"]))]
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
    return LinkSummary(*totals)
