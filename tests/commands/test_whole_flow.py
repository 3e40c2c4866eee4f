"""The demo, and then everything that reads a finished run: exports and the backtest."""

import json

import numpy as np
import pandas as pd
import pytest
import rdflib
import torch

import kgevent
from kgevent.errors import KgeventError


def test_the_demo_finds_the_planted_signal_and_says_that_it_is_planted(demo):
    run, explanation = demo
    assert json.loads((run / "models/cnn/metrics.json").read_text())["test"]["mcc"] > 0.6
    assert explanation.events[0].days_before == 0 and explanation.events[0].contribution / explanation.score > 0.5
    result = kgevent.backtest(run, "cnn", random_runs=99).strategies
    assert result["long-short"].p_value == 0.01 and result["top-k"].total_return > result["market"].total_return
    assert "its signal is planted" in (run / "report.html").read_text(encoding="utf-8")


def test_the_demo_keeps_out_of_a_real_run(write_news, tmp_path):
    kgevent.extract_news(write_news(["Norvale buys Brightwell"]), tmp_path / "run")
    with pytest.raises(KgeventError, match="holds other news"):
        kgevent.demo(tmp_path / "run")


def test_every_export_format(cli, run, tmp_path):
    def export(format, name):
        cli("export", "--run", run, "--format", format, "--out", tmp_path / name)
        return tmp_path / name

    events, vectors = kgevent.Run(run).events(), np.load(export("npy", "vectors.npy"))
    table = pd.read_parquet(export("parquet", "vectors.parquet"))
    assert table["id"].tolist() == events["id"].to_pylist() and (np.stack(table["vector"]) == vectors).all()
    assert json.loads(export("jsonl", "vectors.jsonl").read_text().splitlines()[0])["vector"] == pytest.approx(
        vectors[0]
    )
    assert kgevent.load(export("encoder", "encoder")).encode(events) == pytest.approx(vectors, abs=1e-4)
    assert set(pd.read_csv(export("features", "features.csv"))["fitted"]) == {True, False}
    assert rdflib.Literal(table["title"][0]) in set(rdflib.Graph().parse(export("ttl", "graph.ttl")).objects())
    assert (torch.load(export("pyg", "graph.pt"), weights_only=True)["event"]["x"].numpy() == vectors).all()

    factor = pd.read_csv(export("alphalens", "factor.csv"), index_col=["date", "asset"])["factor"]
    prices = pd.read_csv(tmp_path / "factor-prices.csv", index_col="date").rename_axis(columns="asset")
    by_lag = {lag: factor.corr(prices.pct_change().shift(-lag).stack()) for lag in (0, 1, 2)}
    assert by_lag[1] > 0.5 and max(abs(by_lag[0]), abs(by_lag[2])) < 0.2
    assert pd.read_parquet(export("qlib", "signal.parquet"))["score"].tolist() == pytest.approx(factor.tolist())


def test_a_backtest_ends_with_the_test_period_and_with_the_news(run, tmp_path):
    def span(**dates):
        days = kgevent.backtest(run, "dnn", random_runs=0, **dates).equity.index
        return f"{days[0]:%m-%d} to {days[-1]:%m-%d}"

    lines = (run / "sample/news.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "early.jsonl").write_text("".join(line for line in lines if '"2022-12' not in line))
    prices, run = run / "sample/prices.csv", tmp_path / "early"
    kgevent.extract_news(tmp_path / "early.jsonl", run)
    kgevent.train(run, "dnn", prices, valid_until="2022-08-31", test_until="2022-10-31", seeds=1, epochs=1)
    assert span() == "09-01 to 10-31" and span(since="2022-11-01") == "11-01 to 12-01"
    assert span(since="2022-10-03", until="2022-12-15") == "10-03 to 12-15"
