"""Trains the six predictors on a real market, for the sections that tabulate them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import kgevent as library
from benchmarks.harness import Bench, Cost, Line, extracted, kgevent
from kgevent.predictors.evaluation.summary import BASELINE_LABELS
from kgevent.predictors.predictor import Predictor

_MODELS = ("dnn --method ntn", "cnn", "kdtcn", "han", "gat", "tsdoc")
TRAIN_UNTIL = "2015-07-31"
STOCKNET = f"--train-until {TRAIN_UNTIL} --valid-until 2015-09-30 --test-until 2015-12-31 --small-moves -0.005 0.0055"


@dataclass(frozen=True)
class Study:
    """One data set and task. `options` are those of `kgevent train`."""

    key: str
    corpus: str
    options: str


ON_STOCKNET = Study("all", "stocknet", f"{STOCKNET} --samples all --target next-close")


@cache
def corpus_run(bench: Bench, corpus: str) -> Path:
    if corpus == "reuters":
        return bench.reuters_run()
    news = bench.data / "news" / ("stocknet/tweets.jsonl.gz" if corpus == "stocknet" else "reddit_djia/news.jsonl.gz")
    run = extracted(news, bench.work / corpus)
    kgevent("link", "--run", run)
    return run


def prices_of(bench: Bench, corpus: str) -> Path:
    folder = {"reuters": "sp500_stocks", "reddit": "reddit_djia", "stocknet": "stocknet"}[corpus]
    return bench.data / "news" / folder / "prices.csv.gz"


def train_study(bench: Bench, study: Study, model: str, seeds: int = 3) -> tuple[Predictor, Cost]:
    """`model` may have options of its own."""
    name, run = f"{study.key}-{model.split()[0]}", corpus_run(bench, study.corpus)
    is_abnormal = "--abnormal" in study.options or "car3" in study.options
    index = ["--index", bench.data / "news/sp500_index/prices.csv.gz"] * is_abnormal
    options = f"--model {model} {study.options} --classes 2 --seeds {seeds} --name {name}".split()
    cost = kgevent("train", *options, "--prices", prices_of(bench, study.corpus), *index, "--run", run)
    return library.load_predictor(run, name, warm=False), cost


def study_lines(bench: Bench, study: Study, cells: Callable[[dict[str, Any]], dict[str, str]]) -> Iterator[Line]:
    """A line for each model, then for the baselines of the first. `cells` words the metrics of one of them."""
    results = {model: train_study(bench, study, model)[0].metrics for model in _MODELS}
    for model, metrics in results.items():
        shares = np.mean([blend["network"] for blend in metrics["fits"][0]["shares"]])
        yield Line({"Model": f"`{model}`", **cells(metrics["test"]), "Network's share": f"{shares:.2f}"})
    for name, report in results[_MODELS[0]]["baselines"].items():
        yield Line({"Model": f"Baseline: {BASELINE_LABELS[name]}", **cells(report)})


def with_interval(report: dict[str, Any], measure: str) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(report[measure], *report["intervals"][measure])
