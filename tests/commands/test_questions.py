"""`events`, `study` and `similar`, on news whose effect on prices is known."""

import csv
import io
import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import kgevent
from kgevent import KgeventError

DAYS = pd.bdate_range("2022-01-03", "2023-12-29").difference(
    pd.to_datetime(
        [
            "2022-01-17",
            "2022-02-21",
            "2022-04-15",
            "2022-05-30",
            "2022-06-20",
            "2022-07-04",
            "2022-09-05",
            "2022-11-24",
            "2022-12-26",
            "2023-01-02",
            "2023-01-16",
            "2023-02-20",
            "2023-04-07",
            "2023-05-29",
            "2023-06-19",
            "2023-07-04",
            "2023-09-04",
            "2023-11-23",
            "2023-12-25",
        ]
    )
)
NAMES = {"NRV": "Norvale", "BWL": "Brightwell", "CVN": "Corvane"}
RESULTS = [(day, ticker, 1 - 2 * (day // 10 % 2)) for day in range(270, 470, 10) for ticker in [list(NAMES)[day % 3]]]
DEAL = [
    ("2023-02-01", "Norvale agrees to buy Brightwell for $2 bln", "NRV,BWL"),
    ("2023-02-02", "UPDATE 1-Norvale agrees to buy Brightwell for $2 bln", "NRV,BWL"),
    ("2023-06-01", "Norvale completes purchase of Brightwell", "NRV,BWL"),
    ("2023-07-03", "=Corvane buys Norvale's chip unit", "CVN,NRV"),
    ("2023-08-01", "Workers go on strike at Corvane", "CVN"),
]
NEWS = pd.DataFrame(
    [("2023-01-02", "", "NRV"), *DEAL]
    + [
        (str(DAYS[day].date()), f"{NAMES[ticker]} {'beats' if sign > 0 else 'misses'} profit estimates", ticker)
        for day, ticker, sign in RESULTS
    ],
    columns=["date", "headline", "tickers"],
)


@pytest.fixture(scope="module")
def market():
    """Each stock moves twice as much as the index, and by 3% on the day of its results."""
    random = np.random.default_rng(0)
    index = random.normal(0, 0.01, len(DAYS))
    returns = pd.DataFrame(2 * index[:, None] + random.normal(0, 1e-4, (len(DAYS), 3)), DAYS, list(NAMES))
    for day, ticker, sign in RESULTS:
        returns.loc[DAYS[day], ticker] += 0.03 * sign
    closes = (100 * (1 + returns).cumprod()).rename_axis(index="date", columns="ticker").stack().rename("close")
    return closes.reset_index(), pd.Series(100 * (1 + index).cumprod(), DAYS), returns.sub(index, axis=0)


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    run = tmp_path_factory.mktemp("questions") / "run"
    kgevent.extract_news(NEWS, run)
    return run


def test_a_deal_is_a_row_for_each_party_with_its_repeats_folded(asked):
    rows = kgevent.events(asked, type="acquisition", ticker="bwl", until=np.datetime64("2023-12-31"), since=pd.NA)
    assert rows[["ticker", "role", "status", "others", "position"]].to_numpy().tolist() == [
        ["BWL", "target", "planned", "Norvale", 1],
        ["BWL", "target", "stated", "Norvale", 3],
    ]
    assert (rows.amount[0], rows.unit[0], rows.thread.nunique()) == (2e9, "USD", 1)
    assert list(rows.headline) == list(NEWS.headline[rows.position])
    assert len(kgevent.events(asked, type="acquisition", ticker="BWL", repeats=True)) == 3
    assert kgevent.events(asked, role="target", since=pd.Timestamp("2023-07-01")).link.tolist() == ["part"]
    assert kgevent.events(asked, ticker="ZZZ").empty


def test_the_command_writes_each_format_and_text_stays_text(asked, cli, tmp_path):
    rows = list(csv.DictReader(io.StringIO(cli("events", "--run", asked, "--role", "seller").out)))
    assert [row["headline"] for row in rows] == ["'=Corvane buys Norvale's chip unit"]
    for name, read in {"a.parquet": pd.read_parquet, "a.jsonl": lambda path: pd.read_json(path, lines=True)}.items():
        cli("events", "--run", asked, "--type", "surprise", "--direction", "-1", "--out", tmp_path / name)
        assert list(read(tmp_path / name).direction) == [-1] * 10


def test_a_terminal_gets_a_table(asked, cli, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert "Workers go on strike" in cli("events", "--run", asked, "--ticker", "CVN", "--type", "disruption").out


def test_prices_attach_the_reaction_and_the_drift_from_the_first_close_after_the_news(asked, market):
    prices, index, abnormal = market
    row, (day, ticker, _) = kgevent.events(asked, prices=prices, index=index, type="surprise").iloc[0], RESULTS[0]
    assert row.car == pytest.approx(abnormal[ticker].iloc[day - 1 : day + 2].sum())
    assert row.drift == pytest.approx(abnormal[ticker].iloc[day + 2 : day + 22].sum())


def test_the_market_model_takes_out_each_stocks_beta(asked, market):
    options = {"index": market[1], "type": "surprise", "window": (0, 1)}
    plain, modelled = (
        kgevent.study(asked, market[0], model=model, **options) for model in ("market-adjusted", "market-model")
    )
    for group, other in zip(modelled.groups, plain.groups, strict=True):
        assert group["n"] == 10 and group["car"] == pytest.approx(0.03 * group["direction"], abs=0.002)
        assert group["error"] < other["error"] / 4 and group["corrected_p_value"] < 0.001
        assert np.diff(group["path"]["car"])[9] == pytest.approx(0.03 * group["direction"], abs=0.002)
    assert "<svg" in modelled._repr_html_() and "surprise +1" in str(modelled)


def test_a_thread_counts_once_and_a_unit_is_not_its_company(asked, market, cli, tmp_path):
    market[0].to_csv(tmp_path / "prices.csv", index=False)
    arguments = ["study", "--run", asked, "--prices", tmp_path / "prices.csv", "--type", "acquisition", "--by", "role"]
    for more, targets in (([], 1), (["--all-links", "--window", -2, 2, "--plot", tmp_path / "plot.png"], 2)):
        groups = json.loads(cli(*arguments, "--json", *more).out)["groups"]
        assert {group["role"]: group["n"] for group in groups} == {"buyer": 2, "target": targets, "seller": 1}
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_any_text_finds_its_events_with_their_tickers_dates_and_returns(asked, market):
    assert kgevent.similar("walkout", asked)[0].title == DEAL[4][1]
    assert {"CVN" in match.tickers for match in kgevent.similar("Brightwell", asked, ticker="CVN")} == {True}
    found = kgevent.similar("Norvale to buy Brightwell", asked, prices=market[0], top=1, status="planned")
    assert (sorted(found[0].tickers), found[0].dates) == (["BWL", "NRV"], ["2023-02-01", "2023-02-02"])
    assert len(found[0].returns) == 4 and found.to_pandas().position[0] == 1 and "<table" in found._repr_html_()


def test_like_chooses_a_kind_of_news_whoever_it_is_about(asked, market):
    (group,) = kgevent.study(asked, market[0], index=market[1], like="falls short of earnings forecasts").groups
    assert group["n"] == 10 and group["car"] < -0.02


TABLES = {
    "polars": lambda frame: pl.DataFrame(frame.to_dict("list")),
    "lazy": lambda frame: pl.DataFrame(frame.to_dict("list")).lazy(),
    "arrow": pa.Table.from_pandas,
    "records": lambda frame: frame.to_dict("records"),
    "columns": lambda frame: frame.to_dict("list"),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_of_any_library_stands_for_a_file(kind, asked, market, tmp_path):
    table, run = TABLES[kind], tmp_path / "run"
    kgevent.extract_news(table(NEWS), run)
    kgevent.link(run, table(pd.DataFrame({"ticker": list(NAMES), "name": list(NAMES.values())})))
    ours, expected = (kgevent.study(*given).to_dict() for given in ((run, table(market[0])), (asked, market[0])))
    assert ours == expected
    assert [event.position for event in kgevent.extract(table(NEWS))[:2]] == [1, 2]


def test_extracted_events_carry_their_place_in_the_input():
    events = kgevent.extract(pd.Series([pd.NA, "Norvale sues Brightwell"], dtype="string"))
    assert events.to_pandas()[["position", "headline"]].to_numpy().tolist() == [[1, "Norvale sues Brightwell"]]
    assert pickle.loads(pickle.dumps(kgevent.extract)) is kgevent.extract


@pytest.mark.parametrize(
    "mistake, message",
    [
        (lambda run: kgevent.events(run, type="merger"), "Choose from:.*acquisition"),
        (lambda run: kgevent.events(run, tikcer="NRV"), "Unknown filter"),
        (lambda run: kgevent.events(run, since=2023), "must be a date"),
        (lambda run: kgevent.events(NEWS), "`run` must be"),
        (lambda run: kgevent.study(run, 3), "Give prices as"),
        (lambda run: kgevent.study(run, NEWS, window=1), "--window"),
        (lambda run: kgevent.similar("x", run, top="3"), "whole number"),
        (lambda run: kgevent.embed(run, dims=3), "It takes"),
        (lambda run: kgevent.link(run, 3), "Give a graph as"),
    ],
)
def test_a_mistake_is_named(asked, mistake, message):
    with pytest.raises(KgeventError, match=message):
        mistake(asked)


def test_a_suppliers_results_are_not_the_customers(tmp_path):
    titles = ["Corvane supplier Zentrex cuts forecast", "Corvane cuts forecast"]
    kgevent.extract_news(
        [{"title": title, "published": "2023-01-02", "tickers": ["CVN"]} for title in titles], tmp_path
    )
    (tmp_path / "companies.csv").write_text("ticker,name\nCVN,Corvane Inc.\n")
    kgevent.link(tmp_path, tmp_path / "companies.csv")
    assert kgevent.events(tmp_path, ticker="CVN", type="guidance").headline.tolist() == titles[1:]
