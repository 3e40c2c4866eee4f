"""Tomorrow's direction on real markets."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import Bench, Line
from benchmarks.studies import ON_STOCKNET, STOCKNET, Study, train_study
from kgevent.predictors.evaluation.summary import BASELINE_LABELS
from kgevent.predictors.models import MODELS
from kgevent.predictors.predictor import Predictor

EXPLAINED = 60
STUDIES = {
    "StockNet": ON_STOCKNET,
    "StockNet, its loader's samples": Study("loader", "stocknet", f"{STOCKNET} --samples stocknet --target next-close"),
    "Reddit and the DJIA": Study(
        "djia", "reddit", "--train-until 2014-03-31 --valid-until 2014-12-31 --target next-close"
    ),
    "Reuters and the S&P 500": Study(
        "next", "reuters", "--train-until 2016-12-31 --valid-until 2017-06-30 --target next-close"
    ),
}


def _cell(report: dict[str, Any]) -> str:
    low, high = report["intervals"]["mcc"]
    return f"{report['accuracy']:.1%} / {report['mcc']:+.3f}" + r"\*" * (low > 0 or high < 0)


def quality(bench: Bench) -> Iterator[Line]:
    lines: dict[str, dict[str, str]] = {f"`{model}`": {} for model in MODELS}
    for title, study in STUDIES.items():
        for model in MODELS:
            predictor = train_study(bench, study, model)[0]
            column, reports = f"{title} ({predictor.metrics['test']['n']:,})", {f"`{model}`": predictor.metrics["test"]}
            if model == "cnn":
                baselines = predictor.metrics["baselines"]
                reports |= {f"Baseline: {BASELINE_LABELS[name]}": report for name, report in baselines.items()}
            for name, report in reports.items():
                lines.setdefault(name, {})[column] = _cell(report)
            if study == ON_STOCKNET:
                lines[f"`{model}`"]["Removal test"] = removal_test(predictor)
    return (Line({"Model": name, **cells}) for name, cells in lines.items())


def removal_test(predictor: Predictor) -> str:
    """On scored samples with ten events or more: take out the three largest contributions, or three at random."""
    random, changes = np.random.default_rng(0), []
    (news,), market = predictor.warm().explainer.scored_news.values(), predictor.market
    new, counts = news.events[~news.events.repeat], np.zeros(predictor.moves.shape)
    np.add.at(counts, (new.day, new.ticker), 1)
    busy = pd.DataFrame(counts).rolling(predictor.settings.window).sum().to_numpy() >= 10
    busy[: market.sessions.day_by(predictor.splits[0].valid_until) + 1] = False
    for day, stock in random.permutation(np.argwhere(busy & np.isfinite(predictor.moves)))[:EXPLAINED]:
        sample = predictor.explainer.sample(market.tickers[stock], market.sessions.date(day))
        attributor, own = sample.attributor, np.flatnonzero(sample.items.own)  # a neighbour's would be too easy a match
        found = attributor.attribute()
        largest = np.argsort(-np.abs(found.items))
        one_way = np.argsort(-found.items * np.sign(found.items[largest[0]]))
        removals = [one_way[:3], largest[:3], *(random.permutation(own)[:3] for _ in range(10))]
        changes.append(np.abs(attributor.scores_without(removals) - found.score))
    one_sided, top, *others = np.mean(changes, axis=0)
    return f"{top / np.mean(others):.1f}x / {one_sided / np.mean(others):.1f}x"
