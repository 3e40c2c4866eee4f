"""The main job on two million distinct headlines, beside a tenth of them."""

import json
import re
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

from benchmarks.harness import Bench, Row, best_seconds, json_lines, kgevent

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
    from kgevent.pipeline.similar import EventIndex

    seconds = {}
    for count in (SMALL, LARGE):
        run = bench.work / f"scale-{count}"
        stages = {
            "extract": ["extract", write_headlines(bench, count)],
            "link": ["link"],
            "embed": ["embed", "--method", "ntn"],
        }
        for stage, arguments in stages.items():
            cost = kgevent(*arguments, "--run", run)
            seconds[stage, count] = cost.seconds
            yield Row(f"`{stage}`, {count:,} headlines", f"{cost}; {count / cost.seconds:,.0f} a second")
    for filters in (["--type", "acquisition"], ["--ticker", "BA", "--since", "2005-01-01"]):
        cost = kgevent("events", *filters, "--run", run)
        yield Row(
            f"`events {' '.join(filters)}`, {LARGE:,} headlines", f"{cost}; {cost.stdout.count(chr(10)) - 1:,} rows"
        )
    search = EventIndex(run).search
    yield Row(
        f"`similar` once loaded, {LARGE:,} headlines", f"{best_seconds(lambda: search('Oracle sues Google')):.2f} s"
    )
    # The difference between the two sizes leaves out start-up.
    each = sum(seconds[stage, LARGE] - seconds[stage, SMALL] for stage in stages) / (LARGE - SMALL)
    size = sum(file.stat().st_size for file in run.rglob("*") if file.is_file())
    yield Row(
        f"Worked out for {ARTICLES:,} articles, titles only",
        f"{each * ARTICLES / 3600:.0f} hours on this machine, {size / LARGE * ARTICLES / 1e9:,.0f} GB of disk",
    )
