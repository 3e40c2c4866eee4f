import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import kgevent
from kgevent.errors import KgeventError
from kgevent.predictors.market.grid import Market
from kgevent.predictors.models import MODELS
from kgevent.predictors.planted import write_planted
from kgevent.predictors.samples.labels import build_samples
from kgevent.predictors.samples.news import Corpus, StockNews
from kgevent.predictors.samples.splits import Split
from kgevent.predictors.settings import TrainSettings
from kgevent.readers.prices import read_prices

DATES = {"train_until": "2021-04-30", "valid_until": "2021-05-28"}
QUICK = {"seeds": 1, "epochs": 1}


def without_one_stock(world):
    """It is in the news all along, and only the future will give it prices."""
    return pd.read_csv(world.prices).query("ticker != 'COVN'")


def rewrite_after(world, folder, last_kept):
    """The same world up to that day's close, and then other news, other prices and more companies."""
    other = write_planted(folder, companies=10, days=180, seed=5)
    lines = [
        line
        for source, early in ((world, True), (other, False))
        for line in source.news.read_text().splitlines()
        if (json.loads(line)["published"] < f"{last_kept}T20") == early
    ]
    other.news.write_text("\n".join(lines))
    old, new = without_one_stock(world), pd.read_csv(other.prices)
    pd.concat([old[old.date <= last_kept], new[new.date > last_kept]]).to_csv(other.prices, index=False)
    kgevent.extract_news(other.news, folder / "run", workers=1)
    kgevent.link(folder / "run", world.companies)
    return folder / "run", other.prices


@pytest.fixture(scope="module")
def other_july(small, tmp_path_factory):
    return rewrite_after(small, tmp_path_factory.mktemp("july"), "2021-06-30")


@pytest.mark.parametrize("model", list(MODELS))
def test_other_news_and_prices_in_july_change_no_june_score(small, other_july, model):
    before, after = (
        kgevent.train(run, model, prices, name=f"pinned-{model}", **DATES, **QUICK).scores
        for run, prices in ((small.run, without_one_stock(small)), other_july)
    )
    last = "2021-06-30" if model == "tsdoc" else "2021-07-01"  # the forecast for July 1 was made on June 30
    assert (before.date <= last).sum() >= 7 * 22 and before.score.nunique() > 20
    pd.testing.assert_frame_equal(before[before.date <= last], after[after.date <= last], check_exact=True)
    assert not before.score[before.date > last].head(40).equals(after.score[after.date > last].head(40))


def test_nothing_but_the_choices_of_validation_sees_past_the_training_period(small, tmp_path):
    """With one epoch they are only the linear path's penalty and the blend. The rest must be the same bytes."""
    fits = [
        kgevent.train(run, "gat", prices, name="fitted", method="words", **DATES, **QUICK).folder / "fit-0"
        for run, prices in ((small.run, without_one_stock(small)), rewrite_after(small, tmp_path, DATES["train_until"]))
    ]
    first, second = ({path.relative_to(fit): path.read_bytes() for path in fit.rglob("*.*")} for fit in fits)
    for stored in (first, second):
        stored[Path("fit.json")] = json.loads(stored[Path("fit.json")]) | {"linear_path": None, "blends": None}
    assert len(first) > 4 and [name for name in first if first[name] != second[name]] == []


def test_vectors_that_saw_later_text_are_not_used(small_copy):
    run, prices = small_copy.run, small_copy.prices
    assert kgevent.embed(run, "words", name="all", dim=16).until > DATES["valid_until"]
    refitted = kgevent.train(run, "cnn", prices, method="all", **DATES, **QUICK)
    assert refitted.metrics["fits"][0]["encoder_until"] <= DATES["train_until"]
    assert refitted.explainer.scorer.fits[0].shape.dim == 16
    early = kgevent.embed(run, "words", name="early", until="2021-03-15")
    reused = kgevent.train(run, "cnn", prices, method="early", **DATES, **QUICK)
    assert reused.metrics["fits"][0]["encoder_until"] == early.until


def test_overlapping_periods_are_refused(small):
    with pytest.raises(KgeventError, match="overlap"):
        kgevent.train(small.run, "dnn", small.prices, train_until="2021-05-28", valid_until="2021-04-30")


@pytest.mark.parametrize("move", [{"horizon": 5}, {"target": "open-open", "horizon": 3}, {"target": "car3"}, {}])
def test_no_label_crosses_a_cut_off(small, move):
    settings, market = TrainSettings("dnn", samples="all", **move).resolved(), Market.of(read_prices(small.prices))
    corpus = Corpus.read(kgevent.Run(small.run), market.sessions, settings.move, 0, 999)
    parts = build_samples(market, StockNews.of(corpus, market.tickers, ()), settings, Split(**DATES), False)
    for earlier, later, cut in ((parts.train, parts.valid, "train_until"), (parts.valid, parts.test, "valid_until")):
        ends, starts = earlier.days.max() + settings.move.end.offset, later.days.min() + settings.move.start.offset
        assert ends == market.sessions.day_by(DATES[cut]) <= starts <= ends + 1


def test_walking_forward_gives_one_table_with_each_rows_cut_off(small):
    dates = {"train_until": "2021-02-26", "valid_until": "2021-03-31"}
    walked = kgevent.train(small.run, "dnn", small.prices, name="walked", retrain_every="quarter", **dates, **QUICK)
    table = kgevent.predict(small.run, "walked")
    assert table.cutoff.unique().tolist() == [pd.Timestamp("2021-03-31"), pd.Timestamp("2021-06-30")]
    assert (table.date > table.cutoff).all() and not table.duplicated(["date", "ticker"]).any()
    assert len(table) == 8 * (walked.market.last_day + 1 - walked.market.sessions.day_by("2021-03-31"))
    second = walked.splits[1]
    once = kgevent.train(
        small.run,
        "dnn",
        small.prices,
        name="once",
        train_until=second.train_until,
        valid_until=second.valid_until,
        **QUICK,
    )
    np.testing.assert_array_equal(table.score[table.date > "2021-06-30"], once.scores.score)
    assert walked.explain(table.ticker.iloc[-1], table.date.iloc[-1]).cutoff == "2021-06-30"


def relinked(world, folder, *facts):
    """The world's news in a new run, linked to its companies and to these facts."""
    folder.mkdir()
    rows = [("TICKER:BRWL", "competes with", "TICKER:COVN", ""), *facts]
    (folder / "facts.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    kgevent.extract_news(world.news, folder / "run", workers=1)
    kgevent.link(folder / "run", [world.companies, folder / "facts.tsv"])
    return folder / "run"


LATER_FACTS = [
    ("TICKER:NOVL", "owns", "TICKER:BRWL", "2021-07-15"),
    ("TICKER:NOVL", "chief executive officer", "Analysts", "2030"),
    ("TICKER:HADX", "instance of", "bank", "2021-05-03"),
]


@pytest.mark.parametrize(("model", "method"), [("gat", "discrete"), ("kdtcn", "multichannel"), ("cnn", "kgeb")])
def test_later_facts_and_index_membership_change_no_june_score(small, tmp_path, model, method):
    membership = [("TICKER:NOVL", "part of", "S&P 500", ""), ("TICKER:HADX", "part of", "S&P 500", "")]
    before, after = (
        kgevent.train(relinked(small, tmp_path / name, *facts), model, small.prices, method=method, **DATES, **QUICK)
        for name, facts in (("plain", []), ("later", [*membership, *LATER_FACTS]))
    )
    pd.testing.assert_frame_equal(*(one.scores[one.scores.date <= "2021-06-30"] for one in (before, after)))


@pytest.mark.parametrize("method", ["kgeb", "transe", "discrete"])
def test_the_order_of_commands_changes_no_score(small, tmp_path, method):
    """An encoder that was fitted before the later news came had no cut-off, so its graph still knows the future."""
    facts = [("TICKER:NOVL", "part of", "S&P 500", ""), ("TICKER:NOVL", "owns", "TICKER:BRWL", "")]
    at_once = relinked(small, tmp_path / "at once", *facts)
    early = tmp_path / "early.jsonl"
    early.write_text("".join(line for line in small.news.read_text().splitlines(True) if '"2021-01' in line))
    stepwise = relinked(SimpleNamespace(news=early, companies=small.companies), tmp_path / "stepwise", *facts)
    assert kgevent.embed(stepwise, method).until < DATES["train_until"]
    kgevent.extract_news(small.news, stepwise)
    scores = [
        kgevent.train(run, "dnn", small.prices, method=method, **DATES, **QUICK).scores for run in (at_once, stepwise)
    ]
    pd.testing.assert_frame_equal(*scores)


def test_features_hold_no_fact_from_later_news_unless_asked(small_copy):
    for _ in ("not fitted", "fitted on everything"):
        with pytest.raises(KgeventError, match="--until"):
            kgevent.features(small_copy.run, "transe")
        assert kgevent.features(small_copy.run, "transe", in_sample=True).fitted.all()
    kgevent.embed(small_copy.run, "transe", until=DATES["train_until"])
    table = kgevent.features(small_copy.run, "transe")
    assert table.fitted[table.date <= DATES["train_until"]].all() and not table.fitted[table.date > "2021-05-04"].any()
