from pathlib import Path
from typing import Annotated

from typer import Option

from kgevent.cli.options import DEFAULT_RUN, Cluster, Jsonl, RunFolder, WorkerCount

Graphs = Annotated[
    list[Path] | None,
    Option(
        "--kb",
        help="A graph, a ticker,name table or `default`; several merge. Default: the run's graph, else `default`.",
        metavar="FILE_OR_FOLDER",
    ),
]


def command(
    run: RunFolder = DEFAULT_RUN,
    kb: Graphs = None,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    jsonl: Jsonl = None,
) -> None:
    """Link a run's events to a knowledge graph."""
    from kgevent.pipeline.link import link

    link(run, kb, workers=workers, cluster=cluster, jsonl=jsonl)
