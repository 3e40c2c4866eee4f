import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest

import kgevent
from kgevent.predictors.models import MODELS

QUICK = ("--seeds", 1, "--epochs", 1, "--method", "discrete")


def table(text):
    return pd.read_csv(io.StringIO(text), parse_dates=["date"])


def test_news_and_prices_give_predictions_with_no_hidden_step(cli, small, tmp_path):
    run, prices = tmp_path / "run", pd.read_csv(small.prices)[["date", "ticker", "close"]]
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path, (_, part) in zip(paths, prices.groupby(prices.ticker < "H"), strict=True):
        part.to_csv(path, index=False)
    cli("extract", small.news, "--run", run, "--workers", 1)
    extras = ("--baseline", "forest", "--baseline", "mlp", "--small-moves", -0.005, 0.0055)
    stdout, summary = cli(
        "train", "--model", "gat", "--prices", *paths, "--run", run, "--device", "cpu", *QUICK, *extras
    )
    assert stdout == "" and "TF-IDF" in summary and "By MCC, the model" in summary
    metrics = json.loads((run / "models/gat/metrics.json").read_text())
    assert {"accuracy", "mcc", "f1", "n", "average_precision"} <= set(metrics["test"])
    assert 0 < metrics["test"]["large_moves"]["average_precision"] <= 1
    assert list(metrics["baselines"]) == ["majority", "prices", "tfidf", "forest", "mlp", "linear"]
    scores = table(cli("predict", "--model", "gat", "--prices", *paths, "--run", run).out)
    assert list(scores) == ["date", "ticker", "score"] and scores.score.abs().max() <= 1
    assert (scores.groupby("date").size() == 8).all()  # quiet days and small moves too
    assert scores.date.min() > pd.Timestamp(metrics["valid_until"])
    assert (prices.date.max(), scores.date.max()) == ("2021-08-20", pd.Timestamp("2021-08-23"))


def test_the_daily_routine_scores_the_next_day_and_retrains_nothing(cli, small_copy, write_news, tmp_path):
    run, stored = small_copy.run, pd.read_csv(small_copy.prices)
    before, weights = kgevent.predict(run, "dnn"), run / "models/dnn/fit-0/weights.safetensors"
    saved = weights.stat().st_mtime_ns
    today = {"id": "today", "published": "2021-08-23T15:00:00Z", "title": "Norvale sues Brightwell"}
    cli("extract", write_news([today]), "--run", run)
    stored[stored.date == "2021-08-20"].assign(date="2021-08-23").to_csv(tmp_path / "today.csv", index=False)
    cli("predict", "--model", "dnn", "--prices", tmp_path / "today.csv", "--run", run, "--out", tmp_path / "out.csv")
    after = table((tmp_path / "out.csv").read_text())
    np.testing.assert_allclose(after.score[: len(before)], before.score, atol=1e-12)
    newest = after[after.date == "2021-08-24"].set_index("ticker").score
    assert len(after) == len(before) + 8 and newest["NOVL"] > newest["COVN"] > newest["BRWL"]
    explained = kgevent.explain(run, "dnn", "brwl", "2021-08-24")
    assert (explained.events[0].doc_id, explained.events[0].role, explained.move) == ("today", "object", None)
    assert weights.stat().st_mtime_ns == saved


def test_late_news_and_corrected_prices_give_what_scoring_afresh_gives(small_copy, write_news):
    run, prices = small_copy.run, pd.read_csv(small_copy.prices)
    before = kgevent.train(run, "kdtcn", prices, method="discrete", seeds=1, epochs=1).scores
    prices.loc[prices.date == "2021-08-12", "close"] *= 1.1
    corrected = kgevent.predict(run, "kdtcn", prices[prices.date > "2021-08"])
    assert corrected.date[corrected.score != before.score].min() == pd.Timestamp("2021-08-13")
    kgevent.extract_news(write_news([{"published": "2021-08-02", "title": "Norvale sues Corvane"}]), run)
    updated = kgevent.predict(run, "kdtcn")
    assert updated.date[~np.isclose(updated.score, corrected.score, atol=1e-6)].min() == pd.Timestamp("2021-08-04")
    (afresh,) = kgevent.load_predictor(run, "kdtcn", warm=False).explainer.scorer.score_from(0)
    np.testing.assert_allclose(updated.score, afresh.score, atol=1e-6)


def test_a_model_outlives_new_vectors_another_graph_and_a_move(small_copy, tmp_path):
    before = kgevent.predict(small_copy.run, "dnn")
    (tmp_path / "swapped.csv").write_text("ticker,name\nNOVL,Brightwell\nBRWL,Norvale\n")
    kgevent.link(small_copy.run, tmp_path / "swapped.csv")
    kgevent.embed(small_copy.run, "discrete", dim=32)
    shutil.rmtree(small_copy.run / "cache")
    moved = small_copy.run.rename(tmp_path / "moved")
    (afresh,) = kgevent.load_predictor(moved, "dnn", warm=False).explainer.scorer.score_from(0)
    np.testing.assert_allclose(afresh.score, before.score, atol=1e-6)


def test_a_lone_series_that_no_news_names_is_an_index(cli, small_copy, tmp_path):
    closes = pd.read_csv(small_copy.prices).groupby("date").close.mean()
    closes.to_csv(tmp_path / "market.csv")
    closes.tail(3).to_csv(tmp_path / "today.csv")
    options = ("--model", "han", "--run", small_copy.run)
    assert "reads all news" in cli("train", *options, "--prices", tmp_path / "market.csv", "--horizon", 5, *QUICK).err
    assert set(table(cli("predict", *options, "--prices", tmp_path / "today.csv").out).ticker) == {"MARKET"}
    assert len(json.loads(cli("explain", *options, "--date", "2021-08-23", "--json").out)["events"]) > 10


def test_a_ticker_cannot_become_a_formula(cli, small_copy, tmp_path):
    pd.read_csv(small_copy.prices).replace("NOVL", "=1+1").to_csv(tmp_path / "odd.csv", index=False)
    assert ",'=1+1," in cli("predict", "--model", "dnn", "--prices", tmp_path / "odd.csv", "--run", small_copy.run).out


@pytest.mark.parametrize(("model", "method"), [*((model, "discrete") for model in MODELS), ("han", "text")])
def test_an_explanation_adds_up_and_leads_to_its_headlines(cli, small, records, model, method):
    predictor = kgevent.train(small.run, model, small.prices, name="explained", method=method, seeds=2, epochs=1)
    cause, titles = small.causes.iloc[-8], {record["id"]: record["title"] for record in records(small.news)}
    date = cause.date - pd.offsets.BDay(int(model == "tsdoc"))
    options = ("--model", "explained", "--ticker", cause.ticker, "--date", f"{date:%Y-%m-%d}", "--run", small.run)
    found = json.loads(cli("explain", *options, "--json").out)
    sizes = [abs(event["contribution"]) for event in found["events"]]
    assert found["score"] == pytest.approx(
        predictor.scores.set_index(["date", "ticker"]).score[date, cause.ticker], abs=1e-6
    )
    assert found["score"] == pytest.approx(
        found["baseline"] + found["price"] + sum(e["contribution"] for e in found["events"])
    )
    assert sizes == sorted(sizes, reverse=True) and cause.doc_id in [event["doc_id"] for event in found["events"]]
    assert (found["price"] != 0) == predictor.reads_prices
    assert found["events"][0]["leave_one_out"] is not None
    assert bool(found["events"][0]["attention"]) == (model in ("han", "gat", "tsdoc"))
    for event in found["events"]:
        assert event["headline"] == titles[event["doc_id"]]
        assert not event["action"] or event["headline"][slice(*event["action_span"])] == event["action"]
    near, trained_on = date - pd.offsets.BDay(2), small.causes.date.iloc[40]
    for dates in ([date, near], [near, trained_on, near]):
        assert predictor.explain_days(cause.ticker, dates) == [predictor.explain(cause.ticker, day) for day in dates]


def test_abrupt_moves_are_listed_with_explanations_and_graph_paths(cli, small):
    lines = cli("explain", "--model", "dnn", "--abrupt", 4, "--json", "--run", small.run).out.splitlines()
    found = [json.loads(line) for line in lines]
    moves = [abs(explanation["move"]) for explanation in found]
    assert len(moves) == 4 and moves == sorted(moves, reverse=True) and min(moves) > 0.03
    paths = [(explanation["ticker"], path) for explanation in found for path in explanation["paths"]]
    names = pd.read_csv(small.companies).set_index("ticker").name
    assert paths and all(names[ticker] in path["text"] for ticker, path in paths if path["kind"] == "to stock")
    assert found[0]["events"][0]["headline"] in cli("explain", "--model", "dnn", "--abrupt", 1, "--run", small.run).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train --model lstm", "Choose from: dnn"),
        ("train --model dnn --method glove", "Choose from: ntn"),
        ("train --model dnn --ablation no-graph", "one-layer"),
        ("train --model dnn --seeds 0", "--seeds must be 1 or more"),
        ("train --model dnn --train-until 2021-13-01", "such as 2020-12-31"),
        ("train --model dnn --train-until 2019-01-01", "no days for training"),
        ("train --model dnn --train-until 2030-01-01", "no days for validation"),
        ("train --model dnn --horizon 60", "no validation samples"),
        ("train --model tsdoc --horizon 5", "three days"),
        ("train --model tsdoc --method sentences", "--method words"),
        ("train --model dnn --name ../outside", "letters, digits"),
        ("predict --model untrained", "It has: "),
        ("explain --model dnn --ticker NOPE --date 2021-08-02", "no prices for 'NOPE'"),
        ("explain --model dnn --date 2021-08-02", "needs --ticker"),
        ("explain --model dnn --ticker NOVL --date 2021-08-01", "Try --date 2021-08-02"),
        ("explain --model dnn --ticker NOVL --date 2025-01-06", "kgevent predict"),
    ],
)
def test_a_mistake_in_the_options_names_its_remedy(cli, small, arguments, message):
    prices = () if arguments.startswith("explain") else ("--prices", small.prices)
    with pytest.raises(SystemExit, match=message):
        cli(*arguments.split(), *prices, "--run", small.run)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda prices: prices.assign(ticker="X" + prices.ticker), {}, "link --kb"),
        (lambda prices: prices.assign(date=prices.date.str.replace("2021", "2010")), {}, "don't overlap"),
        (lambda prices: prices.drop(columns="open"), {"target": "open-close"}, "`open` column"),
        (lambda prices: prices.assign(open=1.0, close=1.0), {}, "moves the same way"),
        (lambda prices: prices, {"epoch": 3}, "Unknown option 'epoch'"),
    ],
)
def test_prices_that_cannot_train_are_refused_and_the_old_model_stays(small, change, options, message):
    with pytest.raises(kgevent.KgeventError, match=message):
        kgevent.train(small.run, "dnn", change(pd.read_csv(small.prices)), **options)
    assert len(kgevent.load_predictor(small.run, "dnn", warm=False).scores)


def test_a_damaged_model_is_named(small_copy):
    (small_copy.run / "models/dnn/fit-0/weights.safetensors").write_bytes(b"half")
    with pytest.raises(kgevent.KgeventError, match="weights.safetensors is missing or damaged"):
        kgevent.explain(small_copy.run, "dnn", "NOVL", "2021-08-02")


@pytest.mark.parametrize("model", ["gat", "tsdoc"])
def test_a_model_may_use_all_the_data_and_still_predict_tomorrow(small, model):
    options = {"name": "live", "valid_until": "2021-08-20", "method": "discrete", "seeds": 1, "epochs": 1}
    metrics = kgevent.train(small.run, model, small.prices, **options).metrics
    assert metrics["test"]["n"] == 0 and "untested" in metrics["verdict"]
    assert kgevent.predict(small.run, "live").date.tolist() == [pd.Timestamp("2021-08-23")] * 8
    assert kgevent.explain(small.run, "live", "NOVL", "2021-01-06").in_sample
