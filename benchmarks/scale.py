"""The main job on two million distinct headlines, beside a tenth of them."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from unittest.mock import patch

from distributed import LocalCluster
from pyarrow.parquet import read_metadata

from benchmarks.harness import Bench, Cost, Row, best_seconds, json_lines, kgevent
from kgevent.embedding.stage import stored_vectors
from kgevent.pipeline.similar import EventIndex
from kgevent.stamps import stamp
from kgevent.store.run import Run

SMALL, LARGE = 200_000, 2_000_000
ARTICLES = 100_000_000


def write_headlines(bench: Bench, count: int) -> Path:
    """Real headlines, each with a code of its own, so that no cache helps and the vocabulary keeps growing."""
    records = json_lines(bench.reuters_news)
    path = bench.work / f"headlines-{count}.jsonl"
    with path.open("w", encoding="utf-8") as stream:
        for number in range(count):
            record = records[number % len(records)]
            title = re.sub(r"( - \w+|: \w+)?$", f" for Unit{number:X}", record["title"], count=1)
            published = date(2000, 1, 1) + timedelta(days=number // 500)
            stream.write(json.dumps({"title": title, "published": str(published), "tickers": record["tickers"]}) + "\n")
    return path


def speed(bench: Bench) -> Iterator[Row]:
    costs = {}
    for count in (SMALL, LARGE):
        news, run = write_headlines(bench, count), bench.work / "scale"
        costs[count] = _main_job(news, run)
        for stage, cost in costs[count].items():
            yield Row(f"`{stage}`, {count:,} headlines", f"{cost}; {count / cost.seconds:,.0f} a second")
        if count == SMALL:
            yield _on_dask(news, run)
    yield from _questions(run)
    size = sum(file.stat().st_size for file in run.rglob("*") if file.is_file())
    shutil.rmtree(run)
    # The difference between the two sizes leaves out start-up.
    each = sum(cost.seconds - costs[SMALL][stage].seconds for stage, cost in costs[LARGE].items()) / (LARGE - SMALL)
    yield Row(
        f"Worked out for {ARTICLES:,} articles, titles only",
        f"{each * ARTICLES / 3600:.0f} hours on this machine, {size / LARGE * ARTICLES / 1e9:,.0f} GB of disk",
    )


def _main_job(news: Path, run: Path, *options: str) -> dict[str, Cost]:
    shutil.rmtree(run, ignore_errors=True)
    stages = {"extract": [news], "link": [], "embed": ["--method", "ntn"]}
    return {stage: kgevent(stage, *arguments, *options, "--run", run) for stage, arguments in stages.items()}


def _on_dask(news: Path, run: Path) -> Row:
    """`run` has the result of local workers."""
    local = _digest(run)
    # Dask leaves OMP_NUM_THREADS=1 in our environment. Later commands would fit on one thread, which rounds otherwise.
    with patch.dict(os.environ):
        cluster = LocalCluster(threads_per_worker=1, dashboard_address=None, memory_limit=None)
    with cluster:
        costs = _main_job(news, run, "--cluster", cluster.scheduler_address)
    times = ", ".join(f"{cost.seconds:.0f} s" for cost in costs.values())
    outcome = "the same" if _digest(run) == local else "OTHER"
    return Row("The three on a local Dask cluster", f"{times}; {outcome} events, links and vectors")


def _questions(run: Path) -> Iterator[Row]:
    for filters in ("--type acquisition", "--ticker BA --since 2005-01-01", ""):
        cost = kgevent("events", *filters.split(), "--out", run / "rows.parquet", "--run", run)
        rows = read_metadata(run / "rows.parquet").num_rows
        yield Row(f"`{f'events {filters}'.strip()}` to Parquet, {LARGE:,} headlines", f"{cost}; {rows:,} rows")
    (run / "rows.parquet").unlink()
    search = EventIndex(run).search
    seconds = best_seconds(lambda: search("Oracle sues Google"))
    yield Row(f"`similar` once loaded, {LARGE:,} headlines", f"{seconds:.2f} s")


def _digest(folder: Path) -> str:
    run = Run(folder)
    return stamp([stamp(run.shard_events(shard).to_pydict()) for shard in run.shards], stored_vectors(run, "ntn"))
