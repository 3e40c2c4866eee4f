"""The six predictors against the clock."""

import json
import time
from collections.abc import Iterator

import pandas as pd

import kgevent as library
from benchmarks.harness import Bench, Row, best_seconds, kgevent
from benchmarks.studies import ON_STOCKNET, corpus_run, train_study
from kgevent.predictors.models import MODELS
from kgevent.predictors.planted import write_planted


def speed(bench: Bench) -> Iterator[Row]:
    """The papers' own code does not run, so there is no peer to time."""
    run = corpus_run(bench, "stocknet")
    for model in MODELS:
        fitted = set((run / "cache/encoders").glob("*"))
        predictor, cost = train_study(bench, ON_STOCKNET, model, seeds=1)
        encoder = f", fitting {predictor.settings.method} too" * (set((run / "cache/encoders").glob("*")) != fitted)
        yield Row(f"`train --model {model}` on StockNet, one seed{encoder}", str(cost))
        predictor.warm()
        seconds = best_seconds(lambda loaded=predictor: loaded.explain("AAPL", "2015-10-28"))
        yield Row(
            f"One explanation by {predictor.settings.model} once loaded (AAPL on an earnings day)", f"{seconds:.2f} s"
        )
    yield Row(
        "`explain`, a whole process",
        str(kgevent("explain", "--model", "all-cnn", "--ticker", "AAPL", "--date", "2015-10-28", "--run", run)),
    )
    yield _daily_routine(bench)


def _daily_routine(bench: Bench) -> Row:
    planted = write_planted(bench.work / f"daily-{time.time_ns()}")
    folder, records = planted.news.parent, planted.news.read_text().splitlines(keepends=True)
    today, prices = json.loads(records[-1])["published"][:10], pd.read_csv(planted.prices)
    for name, chosen in (("past", False), ("today", True)):
        (folder / f"{name}.jsonl").write_text("".join(record for record in records if (today in record) == chosen))
    prices[prices.date == today].to_csv(folder / "today.csv", index=False)
    library.extract_news(folder / "past.jsonl", folder / "run")
    library.train(folder / "run", "cnn", prices[prices.date < today], epochs=1)
    extracted = kgevent("extract", folder / "today.jsonl", "--run", folder / "run")
    predicted = kgevent("predict", "--model", "cnn", "--prices", folder / "today.csv", "--run", folder / "run")
    return Row("The daily routine on 20 stocks: `extract` one day, then `predict`", f"{extracted}; then {predicted}")
