"""The contents of metrics.json, and what they mean in plain words."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from kgevent.predictors.evaluation.metrics import Evaluator, Metrics, evaluate, interval
from kgevent.predictors.market.grid import Market
from kgevent.predictors.samples.labels import Samples
from kgevent.predictors.settings import TrainSettings

BASELINE_LABELS = {
    "majority": "majority class",
    "prices": "prices only",
    "volatility": "past volatility",
    "tfidf": "TF-IDF",
    "linear": "linear path",
    "forest": "random forest",
    "mlp": "MLP",
}
_SUSPICIOUS_MCC = 0.25


@dataclass(frozen=True)
class Outcome:
    """What one fit predicted after its cut-off."""

    scores: pd.DataFrame
    test: Samples  # every labelled day, quiet ones too
    by_seed: np.ndarray  # (seeds, test, classes)
    baselines: dict[str, np.ndarray]  # (evaluated test samples, classes)
    valid: Samples
    valid_probabilities: np.ndarray
    record: dict  # for metrics.json
    without_news: list[str]


def build_metrics(outcomes: list[Outcome], settings: TrainSettings, market: Market) -> Metrics:
    """Over the test days of all the fits together."""
    target, names = settings.move, ("small", "large") if settings.predict == "size" else ()
    judge = partial(evaluate, label_days=target.days, abrupt=settings.abrupt, names=names)
    every = Samples.join([outcome.test for outcome in outcomes])
    by_seed = np.concatenate([outcome.by_seed for outcome in outcomes], axis=1)
    samples, probabilities = every[every.evaluated], by_seed.mean(axis=0)[every.evaluated]
    test = judge(samples, probabilities)
    test["with_quiet_days"] = Evaluator(every, resample=False, names=names).report(by_seed.mean(axis=0))
    evaluator, baselines = Evaluator(samples, target.days), {}
    ours = evaluator.measures(probabilities) if len(samples) else {}
    for name in outcomes[0].baselines:
        theirs = np.concatenate([outcome.baselines[name] for outcome in outcomes])
        baselines[name] = judge(samples, theirs)
        if ours:
            gaps = {measure: ours[measure] - values for measure, values in evaluator.measures(theirs).items()}
            baselines[name]["model_lead"] = {
                measure: {"value": float(gap[0]), "interval": interval(gap)} for measure, gap in gaps.items()
            }
    metrics = {
        "model": settings.model,
        "method": settings.method,
        "target": target.name,
        "predict": settings.predict,
        "horizon": target.horizon,
        "event_study": target.is_event_study,
        "classes": settings.classes,
        "samples": settings.samples,
        "train_until": outcomes[0].record["train_until"],
        "valid_until": outcomes[0].record["valid_until"],
        "calendar": settings.calendar,
        "stocks": len(market.tickers),
        "stocks_without_news": outcomes[0].without_news,
        "price_jumps": market.named_jumps(),
        "test": test,
        "baselines": baselines,
        "seeds": [Evaluator(samples, resample=False, names=names).report(seed[every.evaluated]) for seed in by_seed],
        "valid": judge(outcomes[0].valid, outcomes[0].valid_probabilities),
        "fits": [outcome.record for outcome in outcomes],
    }
    return metrics | {"verdict": verdict(metrics)}


def verdict(metrics: Metrics) -> str:
    """The model beats a baseline only if the whole 95% interval of its lead is above zero."""
    measure = _measure(metrics)
    if not metrics["test"]["n"]:
        return "No labelled day follows the validation period, so the model is untested."
    if metrics["test"]["intervals"]["mcc"] is None:
        return "The test has too few dates to tell whether the model beats the baselines."
    groups: dict[str, list[str]] = {"beats": [], "does not clearly beat": [], "is worse than": []}
    for name, baseline in metrics["baselines"].items():
        low, high = baseline["model_lead"][measure]["interval"]
        groups["beats" if low > 0 else "is worse than" if high < 0 else "does not clearly beat"].append(
            BASELINE_LABELS[name]
        )
    clauses = [
        f"{verb} the baseline{'s' * (len(names) > 1)} {', '.join(names)}" for verb, names in groups.items() if names
    ]
    sentences = [f"By {measure.upper()}, the model {'; it '.join(clauses)}."]
    if metrics["event_study"]:
        sentences.append("car3 spans the news itself: this is an event study, not a forecast that could be traded.")
    elif measure == "mcc" and metrics["test"]["intervals"]["mcc"][0] > _SUSPICIOUS_MCC:
        sentences.append("Real markets don't allow such a score: unless the signal is planted, check the news's times.")
    return " ".join(sentences)


def _measure(metrics: Metrics) -> str:
    """Large moves are rare, so a model of size seldom calls one, and is judged by how it ranks the days."""
    return "auc" if metrics.get("predict") == "size" else "mcc"


def summary(metrics: Metrics) -> str:
    test, measure = metrics["test"], _measure(metrics)
    dates = f"Trained to {metrics['train_until']}, validated to {metrics['valid_until']}"
    if len(metrics["fits"]) > 1:
        dates += f", then retrained {len(metrics['fits']) - 1} times"
    if not test["n"]:
        return f"{dates}. {metrics['verdict']}"
    lines = [
        f"{dates}; tested on {test['n']:,} samples over {test['dates']:,} dates, in {metrics['classes']} classes.",
        f"{'':16}{'accuracy':>9}{measure.upper():>8}  {'95% interval':17}{'F1':>6}"
        + f"{'AP (up)' if measure == 'mcc' else 'AP':>9}",
    ]
    lines.append(_table_line(metrics["model"], test, measure))
    lines += [_table_line(BASELINE_LABELS[name], report, measure) for name, report in metrics["baselines"].items()]
    if len(metrics["seeds"]) > 1:
        seeds = ", ".join(f"{seed[measure]:+.3f}" for seed in metrics["seeds"])
        lines.append(f"{measure.upper()} of each seed: {seeds}")
    return "\n".join([*lines, metrics["verdict"]])


def _table_line(name: str, report: Metrics, measure: str) -> str:
    bounds = "{:+.3f} to {:+.3f}".format(*report["intervals"][measure]) if report["intervals"][measure] else ""
    line = "{0:16}{accuracy:9.3f}{1:+8.3f}  {2:17}{f1:6.3f}{average_precision:9.3f}"
    return line.format(name, report[measure], bounds, **report)
