"""The six predictors: on planted signals, on real markets beside the papers' claims, and against the clock."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import kgevent as library
from benchmarks.harness import Bench, Cost, Row, best_seconds, kgevent
from kgevent.predictors.models import MODELS
from kgevent.predictors.planted import Planted, write_planted
from kgevent.predictors.predictor import Predictor

SPECIALITIES = {"cnn": "old", "kdtcn": "old", "han": "noise", "gat": "neighbour", "tsdoc": "body"}
STOCKNET = "--train-until 2015-07-31 --valid-until 2015-09-30 --test-until 2015-12-31 --small-moves -0.005 0.0055"
REUTERS = "--train-until 2016-12-31 --valid-until 2017-06-30"
EXPLAINED = 60


@dataclass(frozen=True)
class Study:
    """One data set and task. Each of `models` is the rest of one `kgevent train` command, with its paper's claim."""

    key: str
    title: str
    corpus: str
    options: str
    models: dict[str, str]


_ON_STOCKNET = {
    "dnn": "",
    "cnn": "",
    "kdtcn": "",
    "han --classes 2": "57.6% / 0.052 (in Xu and Cohen)",
    "gat": "60.8% / 0.195, not reproduced",
    "tsdoc --target next-close": "",
}
STUDIES = [
    Study("all", "StockNet, every sample", "stocknet", f"{STOCKNET} --samples all", _ON_STOCKNET),
    Study("loader", "StockNet, its loader's samples", "stocknet", f"{STOCKNET} --samples stocknet", _ON_STOCKNET),
    Study(
        "djia",
        "Reddit and the DJIA, news lagged",
        "reddit",
        "--train-until 2014-03-31 --valid-until 2014-12-31",
        {"dnn": "", "cnn": "", "kdtcn": "", "han --classes 2": ""},
    ),
    Study(
        "next",
        "Reuters and S&P 500 stocks, next close",
        "reuters",
        REUTERS,
        {
            "dnn": "61.5% / 0.31 on 15 stocks, other news",
            "cnn --method words": "65.5% / 0.41 on 15 stocks, other news",
            "han --method text": "47.8% in three classes, Chinese stocks",
        },
    ),
    Study(
        "car3",
        "Reuters and S&P 500 stocks, car3 (an event study; title and lead, no bodies)",
        "reuters",
        f"{REUTERS} --target car3",
        {
            "tsdoc": "AP 0.65, and 0.75 on large moves, with whole articles",
            "dnn": "",
            "han --method text --classes 2": "",
        },
    ),
]


def corpus_run(bench: Bench, corpus: str) -> Path:
    if corpus == "reuters":
        return bench.reuters_run()
    news = bench.data / "news" / ("stocknet/tweets.jsonl.gz" if corpus == "stocknet" else "reddit_djia/news.jsonl.gz")
    kgevent("extract", news, "--run", bench.work / corpus)
    kgevent("link", "--kb", bench.data / "kg/finance", "--run", bench.work / corpus)
    return bench.work / corpus


def _prices(bench: Bench, corpus: str) -> Path:
    folder = {"reuters": "sp500_stocks", "reddit": "reddit_djia", "stocknet": "stocknet"}[corpus]
    return bench.data / "news" / folder / "prices.csv.gz"


def train_study(bench: Bench, run: Path, study: Study, model: str, seeds: int = 1) -> tuple[Predictor, Cost]:
    name = f"{study.key}-{model.split()[0]}"
    index = ["--index", bench.data / "news/sp500_index/prices.csv.gz"] if study.key == "car3" else []
    options = f"--model {model} {study.options} --seeds {seeds} --name {name}".split()
    cost = kgevent("train", *options, "--prices", _prices(bench, study.corpus), *index, "--run", run)
    return library.load_predictor(run, name, warm=False), cost


def _figures(report: dict[str, Any], event_study: bool) -> str:
    if event_study:
        return f"AP {report['average_precision']:.3f} / {report['large_moves']['average_precision']:.3f} on large moves"
    return f"{report['accuracy']:.1%} / {report['mcc']:+.3f}"


def study_row(study: Study, model: str, metrics: dict[str, Any]) -> Row:
    test, event_study, seeds = metrics["test"], metrics["event_study"], len(metrics["seeds"])
    measure = "average_precision" if event_study else "mcc"
    bounds = "{:.3f} to {:.3f}".format(*test["intervals"][measure])
    result = f"{_figures(test, event_study)} ({'AP' if event_study else 'MCC'} {bounds}; n = {test['n']:,}; "
    result += f"{seeds} seed{'s' * (seeds > 1)}" + (
        f"; validation {_figures(metrics['valid'], True)})" if event_study else ")"
    )
    peers = [f"{name} {_figures(report, event_study)}" for name, report in metrics["baselines"].items()]
    peers += [f"the paper claims {study.models[model]}"] if study.models[model] else []
    return Row(f"{study.title}: `--model {model}`{'' if event_study else ', accuracy / MCC'}", result, "; ".join(peers))


def removal_row(title: str, predictor: Predictor) -> Row:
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
    chance = float(np.mean(others))
    return Row(
        f"{title}: change in {predictor.settings.model}'s score without its three largest contributions, over that "
        f"without three at random ({len(changes)} samples)",
        f"{top / chance:.1f}x; {one_sided / chance:.1f}x for the top three of one sign, which don't cancel",
    )


def _planted_run(bench: Bench, scenario: str) -> tuple[Planted, Path]:
    folder = bench.work / f"planted-{scenario}"
    size = {"old": {"companies": 60}, "noise": {"days": 300}}.get(scenario, {})
    planted = write_planted(folder, scenario, **size)
    library.extract_news(planted.news, folder / "run")
    library.link(folder / "run", planted.companies)
    return planted, folder / "run"


def _planted_row(planted: Planted, predictor: Predictor, scenario: str) -> Row:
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
    return Row(
        f"Planted `{scenario}` signal, 10% flipped, one seed: MCC of {predictor.settings.model}"
        + " on moves beyond 2%" * (scenario != "role"),
        f"{ours:.2f}; the cause ranks first in {first:.0%} of {len(right)} right predictions",
        f"TF-IDF {theirs:.2f}",
    )


def planted_rows(bench: Bench) -> Iterator[Row]:
    for scenario, model in [*(("role", model) for model in MODELS), *((s, m) for m, s in SPECIALITIES.items())]:
        planted, run = _planted_run(bench, scenario)
        yield _planted_row(planted, library.train(run, model, planted.prices, seeds=1).warm(), scenario)
    planted, run = _planted_run(bench, "role")
    shuffled = {
        model: library.train(run, model, planted.prices, name="shuffled", shuffle_labels=True, seeds=1).metrics["test"]
        for model in MODELS
    }
    yield Row(
        "Planted signal, labels shuffled: MCC", ", ".join(f"{m} {test['mcc']:+.2f}" for m, test in shuffled.items())
    )


def study_rows(bench: Bench, run: Path, study: Study, model: str) -> Iterator[Row]:
    predictor, _ = train_study(bench, run, study, model, seeds=3 if study.key == "car3" else 1)
    yield study_row(study, model, predictor.metrics)
    if study.key == "all":
        yield removal_row("StockNet", predictor)


def quality(bench: Bench) -> Iterator[Row]:
    yield from planted_rows(bench)
    for study in STUDIES:
        run = corpus_run(bench, study.corpus)
        for model in study.models:
            yield from study_rows(bench, run, study, model)


def speed(bench: Bench) -> Iterator[Row]:
    """The papers' own code does not run, so there is no peer to time."""
    study, run = STUDIES[0], corpus_run(bench, "stocknet")
    for model in study.models:
        fitted = set((run / "cache/encoders").glob("*"))
        predictor, cost = train_study(bench, run, study, model)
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
