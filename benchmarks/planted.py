"""The six predictors on signals that are known to be there."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import kgevent as library
from benchmarks.harness import Bench, Line
from kgevent.predictors.models import MODELS
from kgevent.predictors.planted import Planted, write_planted
from kgevent.predictors.predictor import Predictor

SPECIALITIES = {"cnn": "old", "kdtcn": "old", "han": "noise", "gat": "neighbour", "tsdoc": "body"}
EXPLAINED = 60


def _planted_run(bench: Bench, scenario: str) -> tuple[Planted, Path]:
    folder = bench.work / f"planted-{scenario}"
    size = {"old": {"companies": 60}, "noise": {"days": 300}}.get(scenario, {})
    planted = write_planted(folder, scenario, **size)
    library.extract_news(planted.news, folder / "run")
    library.link(folder / "run", planted.companies)
    return planted, folder / "run"


def _cells(planted: Planted, predictor: Predictor, scenario: str) -> dict[str, str]:
    dates, causes = predictor.market.sessions.dates, planted.causes
    days = np.searchsorted(dates, causes.date) - predictor.target.is_event_study  # car3 is dated by the news
    moves = predictor.moves[days, pd.Index(predictor.market.tickers).get_indexer(causes.ticker)]
    causes = causes.assign(date=dates[days].astype("datetime64[ns]"), move=moves).dropna().merge(predictor.scores)
    right = causes[(causes.score > 0) == (causes.move > 0)].head(EXPLAINED)
    tops = [predictor.explain(cause.ticker, cause.date).events[0].text.strip(".") for cause in right.itertuples()]
    metrics, first = predictor.metrics, np.mean(right.sentence == tops)
    # Outside `role`, most samples have no planted move. Every move beyond 2% is planted.
    reports = metrics["test"], metrics["baselines"]["tfidf"]
    ours, theirs = (report["mcc"] if scenario == "role" else report["large_moves"]["mcc"] for report in reports)
    return {"MCC": f"{ours:.2f}", "TF-IDF": f"{theirs:.2f}", "Cause ranks first": f"{first:.0%}"}


def quality(bench: Bench) -> Iterator[Line]:
    for scenario, model in [*(("role", model) for model in MODELS), *((s, m) for m, s in SPECIALITIES.items())]:
        planted, run = _planted_run(bench, scenario)
        cells = _cells(planted, library.train(run, model, planted.prices, seeds=1).warm(), scenario)
        if scenario == "role":
            shuffled = library.train(run, model, planted.prices, name="shuffled", shuffle_labels=True, seeds=1)
            cells["Labels shuffled"] = f"{shuffled.metrics['test']['mcc']:+.2f}"
        yield Line({"Model": f"`{model}`", "Signal": f"`{scenario}`", **cells})
