"""The demo, and then everything that reads a finished run: exports and the report."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import rdflib
import torch
from playwright.sync_api import sync_playwright

import kgevent
from kgevent.errors import KgeventError

MARKUP = "Norvale sues </script><img src=x onerror=document.title=1> {{ 7 * 7 }} <!-- Brightwell"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser):
    """Open a file offline, and fail on any script error, blocked resource or other request."""
    page, complaints = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or complaints.append(request.url))

    def show(path):
        page.goto(path.as_uri())
        return page

    yield show
    assert not complaints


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


def test_choosing_a_day_in_the_report_shows_its_explanation(demo, show):
    page = show(demo[0] / "report.html")
    page.select_option("select.stock", index=1)
    before = page.input_value("select.day")
    dots = page.locator(".price circle")
    dots.nth(0 if before != page.locator("select.day option").first.inner_text() else 1).click()
    ticker, date = page.input_value("select.stock"), page.input_value("select.day")
    explanation = kgevent.explain(demo[0], "cnn", ticker, date)
    assert date != before and f"{ticker} on {date}" in page.inner_text(".parts h3")
    assert explanation.events[0].headline in page.locator(".parts tr").first.inner_text()
    shown = [float(cell.replace("−", "-")) for cell in page.locator(".parts td.n").all_inner_texts()]
    assert sum(shown) == pytest.approx(explanation.score, abs=0.01)
    assert ticker in page.text_content(".graph") and page.locator(".equity polyline").count() == 4
    page.fill("input[type=search]", "sues")
    page.hover(".map svg")
    assert "sues" in page.inner_text(".pointed")


def test_markup_in_the_news_stays_text(write_news, tmp_path, show):
    actors = [
        "bank",
        "court",
        "union",
        "miner",
        "insurer",
        "airline",
        "retailer",
        "minister",
        "farmer",
        "doctor",
        "pilot",
        "teacher",
    ]
    news = [{"actor": f"<b>the</b> {actor}", "action": "sues", "object": MARKUP} for actor in actors]
    kgevent.extract_news(write_news(news), tmp_path / "run")
    assert MARKUP in show(kgevent.report(tmp_path / "run")).inner_text("#extraction")
    kgevent.embed(tmp_path / "run", "discrete")
    page = show(kgevent.report(tmp_path / "run"))
    page.hover(".map svg")
    assert MARKUP in page.inner_text(".pointed")
    assert page.locator("img, section b").count() == 0 and page.title() == "kgevent report: run"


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
