"""`--predict size`, and the linear path under every network."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import kgevent
from kgevent.errors import KgeventError
from kgevent.predictors.evaluation.metrics import Evaluator
from kgevent.predictors.market.grid import Market
from kgevent.predictors.market.sessions import Target
from kgevent.predictors.market.volatility import past_volatility
from kgevent.predictors.models import MODELS
from kgevent.predictors.samples.labels import Samples

DATES = pd.bdate_range("2021-01-04", periods=300)
LOUD = ["reports quarterly results", "Quarterly results: day of reckoning"]  # the second gives no event
ROUTINE = ["opens an office", "sponsors a race", "names a director"]


def world(folder, news_matters):
    """Stocks of unequal volatility. If news matters, results make a day four times as wild."""
    random, records, prices = np.random.default_rng(0), [], []
    for number, volatility in enumerate(np.linspace(0.005, 0.02, 10)):
        ticker, loud = f"T{chr(65 + number)}", random.random(len(DATES)) < 0.25
        for date, is_loud in zip(DATES, loud, strict=True):
            words = random.choice(LOUD if is_loud else ROUTINE)
            title = f"{words} {date:%j}" if words[0].isupper() else f"Firm{ticker} {words} in zone {date:%j}"
            records.append({"published": f"{date:%Y-%m-%d}T08:00:00-05:00", "title": title, "tickers": [ticker]})
        moves = random.normal(size=len(DATES)) * volatility * np.where(loud & news_matters, 4, 1)
        closes = 50 * np.cumprod(1 + moves)
        prices.append(pd.DataFrame({"date": DATES, "ticker": ticker, "open": closes / (1 + moves), "close": closes}))
    (folder / "news.jsonl").write_text("\n".join(map(json.dumps, records)))
    kgevent.extract_news(folder / "news.jsonl", folder / "run", workers=1)
    return folder / "run", pd.concat(prices)


def train(run, prices, model="dnn", **options):
    usual = {"predict": "size", "target": "open-close", "abrupt": 0.02, "seeds": 1, "epochs": 2, "method": "words"}
    return kgevent.train(run, model, prices, keep_jumps=True, **usual | options)


@pytest.fixture(scope="module")
def loud(tmp_path_factory):
    return world(tmp_path_factory.mktemp("loud"), True)


@pytest.mark.parametrize("model", list(MODELS))
def test_every_model_adds_the_news_to_past_volatility(loud, model):
    predictor = train(*loud, model)
    test, baselines = predictor.metrics["test"], predictor.metrics["baselines"]
    assert list(baselines) == ["majority", "volatility", "tfidf", "linear"]
    assert test["auc"] > baselines["volatility"]["auc"] + 0.05 > 0.65
    assert test["auc"] > baselines["linear"]["auc"] - 0.02
    assert test["calibration_error"] < 0.07
    boldest = predictor.scores.loc[predictor.scores.score.idxmax()]
    found = predictor.explain(boldest.ticker, boldest.date)
    assert "results" in found.events[0].headline and found.events[0].contribution > 0 and found.price > 0
    total = found.baseline + found.price + sum(part.contribution for part in found.events)
    assert total == pytest.approx(found.score) == pytest.approx(boldest.score, abs=1e-5)


def test_where_news_says_nothing_the_model_is_its_baseline(tmp_path):
    metrics = train(*world(tmp_path, False)).metrics
    assert metrics["fits"][0]["shares"] == [{"network": 0, "linear": 0}]
    assert metrics["test"]["auc"] == pytest.approx(metrics["baselines"]["volatility"]["auc"], abs=0.005)
    assert metrics["test"]["auc"] > 0.7


def test_a_model_of_size_is_not_traded(loud):
    train(*loud, name="size")
    for call in (kgevent.backtest, kgevent.qlib_signal, kgevent.alphalens_factor):
        with pytest.raises(KgeventError, match="size of a move, not its direction"):
            call(loud[0], "size")


@pytest.mark.parametrize(
    ("options", "message"),
    [({"classes": 3}, "two classes"), ({"abrupt": 5}, "one side of --abrupt"), ({"predict": "sise"}, "size")],
)
def test_mistakes(loud, options, message):
    with pytest.raises(KgeventError, match=message):
        train(*loud, **options)


@pytest.mark.parametrize("target", [Target(name) for name in ("next-close", "open-close", "open-open", "car3")])
def test_volatility_reads_no_price_after_the_last_that_a_sample_may_see(loud, target):
    from kgevent.readers.prices import read_prices

    market, day = Market.of(read_prices(loud[1].assign(high=loud[1].close * 1.01, low=loud[1].close))), 100
    known = market.until(market.sessions.date(day + target.last_seen))
    whole, cut = (past_volatility(one, target, True)[day] for one in (market, known))
    assert np.isfinite(cut).all()
    np.testing.assert_allclose(whole, cut, rtol=1e-5)


def test_auc_is_scikit_learns_with_ties():
    random = np.random.default_rng(0)
    scores, labels = random.integers(8, size=300) / 8, random.integers(2, size=300)
    samples = Samples(np.arange(300), np.zeros(300, int), np.zeros(300), labels, np.ones(300, bool))
    report = Evaluator(samples).report(np.column_stack([1 - scores, scores]))
    assert report["auc"] == pytest.approx(roc_auc_score(labels, scores))


def test_an_explanation_names_a_story_once_and_says_what_the_model_missed(loud, tmp_path):
    stories = [
        ("08:00", "FirmTA beats profit estimates, raises forecast"),
        ("08:30", "FirmTA third-quarter revenue rises 8 percent"),
        ("08:40", "FirmTA opens a shop in Oslo"),
        ("12:00", "FirmTA recalls a pump"),
    ]
    records = [json.loads(line) for line in (loud[0].parent / "news.jsonl").read_text().splitlines()]
    records = [record for record in records if record["published"][:10] not in ("2022-02-15", "2022-02-17")]
    records += [{"published": f"2022-02-15T{at}-05:00", "title": title, "tickers": ["TA"]} for at, title in stories]
    kgevent.extract_news(records, tmp_path, workers=1)
    predictor = train(tmp_path, loud[1])
    found = predictor.explain("TA", "2022-02-15")
    assert sorted(len(part.other_doc_ids) for part in found.events) == [0, 1]
    assert found.notes == [
        'The model could not see 1 report from the days of the move itself. The first is "FirmTA recalls a pump".'
    ]
    assert "no news" in str(predictor.explain("TB", "2022-02-17"))
    assert "no fresh news of TB" in str(train(tmp_path, loud[1], window=3).explain("TB", "2022-02-17"))
