"""A random walk can't be predicted. Headlines that report each day's move show any leak as a high score."""

import numpy as np
import pandas as pd
import pytest

import kgevent
from kgevent.errors import KgeventError
from kgevent.predictors.market.exchanges import choose_calendar
from kgevent.predictors.market.sessions import Target, trading_sessions
from kgevent.readers.prices import read_prices
from kgevent.records import Document
from kgevent.store.ingest import Ingest

QUICK = {"seeds": 1, "epochs": 1}


def walk(ticker="NRV", calendar="XNYS", seed=0):
    """Prices, and for each day a headline that tells its move."""
    days = pd.DatetimeIndex(trading_sessions(calendar, np.datetime64("2021-01-04"), np.datetime64("2022-06-01")).dates)
    moves = np.random.default_rng(seed).normal(0, 0.01, len(days))
    closes = 50 * np.cumprod(1 + moves)
    prices = pd.DataFrame({"date": days, "ticker": ticker, "open": closes / (1 + moves), "close": closes})
    titles = [f"Norvale shares {'jump' if move > 0 else 'tumble'} {abs(move):.2%}" for move in moves]
    return pd.DataFrame({"date": days, "title": titles, "ticker": ticker}), prices


def train(folder, news, prices, timezone=None, **options):
    news.to_csv(folder / "news.csv", index=False) if len(news) else None
    kgevent.extract_news(sorted(folder.glob("news.*")), folder / "run", timezone=timezone, workers=1)
    return kgevent.train(folder / "run", "dnn", prices, **{"target": "open-close", **QUICK, **options})


def leak(predictor):
    """Bag of words learns such a leak at once."""
    return predictor.metrics["baselines"]["tfidf"]["mcc"]


@pytest.fixture(scope="module")
def by_dates(tmp_path_factory):
    return train(tmp_path_factory.mktemp("dates"), *walk())


def test_these_headlines_do_leak_if_they_come_before_the_open(by_dates, tmp_path):
    news, prices = walk()
    assert leak(train(tmp_path, news.assign(date=news.date.dt.strftime("%Y-%m-%dT08:00Z")), prices)) > 0.9
    assert abs(leak(by_dates)) < 0.35


MIDNIGHTS = {
    "UTC, spelt out": lambda days: days.dt.strftime("%Y-%m-%d 00:00:00 UTC"),
    "Unix": lambda days: days.astype("datetime64[ms]").astype("int64"),
    "New York": lambda days: days.dt.tz_localize("America/New_York"),
    "Tokyo": lambda days: days.dt.tz_localize("Asia/Tokyo"),
    "New York, in UTC": lambda days: days.dt.tz_localize("America/New_York").dt.tz_convert("UTC"),
    "UTC, in New York": lambda days: days.dt.tz_localize("UTC").dt.tz_convert("America/New_York"),
}


@pytest.mark.parametrize("form", MIDNIGHTS)
def test_midnight_is_a_date(by_dates, tmp_path, form):
    news, prices = walk()
    predictor = train(tmp_path, news.assign(date=MIDNIGHTS[form](news.date)), prices)
    assert predictor.metrics["baselines"] == by_dates.metrics["baselines"]


def test_midnights_of_a_third_zone_are_refused_until_it_is_named(by_dates, tmp_path_factory):
    news, prices = walk()
    news = news.assign(date=news.date.dt.tz_localize("Europe/Paris").dt.tz_convert("UTC"))
    with pytest.raises(KgeventError, match="--timezone Europe/Paris"):
        train(tmp_path_factory.mktemp("third"), news, prices)
    assert leak(train(tmp_path_factory.mktemp("named"), news, prices, "Europe/Paris")) == leak(by_dates)


def test_midnight_that_a_run_stored_as_a_time_is_a_date_and_is_not_stored_again(by_dates, tmp_path):
    news, prices = walk()
    with kgevent.Run.create(tmp_path / "run").lock() as run:
        timed = [
            Document("", f"{row.date:%Y-%m-%d}T00:00:00+00:00", row.title, tickers=["NRV"]) for row in news.itertuples()
        ]
        list(Ingest(run).shards(timed))
    predictor = train(tmp_path, news.assign(date=MIDNIGHTS["Unix"](news.date)), prices)
    assert len(kgevent.Run(tmp_path / "run").documents()) == len(news) and leak(predictor) == leak(by_dates)


def after_tokyos_close(ticker):
    news, prices = walk(ticker, "XTKS")
    return news.assign(date=news.date.dt.strftime("%Y-%m-%dT08:00Z")), prices


def filled_over_weekdays(prices):
    return prices.set_index("date").asfreq("B").ffill().reset_index()


@pytest.mark.parametrize("saved", [lambda prices: prices, filled_over_weekdays])
def test_a_suffix_gives_a_stock_its_exchanges_hours(tmp_path, saved):
    news, prices = after_tokyos_close("9901.T")
    predictor = train(tmp_path, news, saved(prices))
    assert predictor.metrics["calendar"] == "XTKS" and abs(leak(predictor)) < 0.35
    features = kgevent.features(tmp_path / "run", "discrete", target="open-close")
    assert features.date[0] == prices.date[1]


@pytest.mark.parametrize("ticker", ["9901.T", "TYO:9901", "9901"])
@pytest.mark.parametrize("saved", [lambda prices: prices, filled_over_weekdays])
@pytest.mark.parametrize("calendar", [None, "XNYS"])
def test_a_tokyo_stock_among_american_ones_is_named(ticker, saved, calendar):
    prices = read_prices([saved(after_tokyos_close(ticker)[1]), *(walk(name, seed=1)[1] for name in "ABC")])
    with pytest.raises(KgeventError, match=f"{ticker}.*XTKS"):
        choose_calendar(prices, calendar, Target())


def test_a_stock_of_other_hours_cannot_join_a_model(by_dates):
    prices = [walk()[1].tail(3), after_tokyos_close("9901.T")[1]]
    with pytest.raises(KgeventError, match="9901.T"):
        kgevent.predict(by_dates.run.path, "dnn", prices)


def test_exchanges_with_the_same_hours_share_a_model():
    prices = read_prices([walk("NRV.PA", "XPAR")[1], walk("BWL.L", "XLON")[1]])
    assert choose_calendar(prices, None, Target()) == "XLON,XPAR"
    assert choose_calendar(read_prices([walk("BRK.B")[1], walk("NRV.PR.L")[1]]), None, Target()) == "XNYS"


def test_prices_that_trade_at_weekends_have_no_new_york_open():
    prices = read_prices(walk("COIN", "24/7")[1])
    with pytest.raises(KgeventError, match="24/7"):
        choose_calendar(prices, None, Target("open-close"))
    assert choose_calendar(prices.assign(ticker="BTC-USD"), None, Target("open-close")) == "24/7"


@pytest.mark.parametrize(
    ("ticker", "calendar", "zone"),
    [("NRV.PA", None, "Europe/Paris"), ("NRV", "XTKS", "Asia/Tokyo"), ("NRV", None, "America/New_York")],
)
@pytest.mark.parametrize(
    "stamp",
    [
        lambda local: local,
        lambda local: local.dt.tz_convert("UTC"),
        lambda local: local.dt.tz_convert(None),
        lambda local: local.astype("int64") // 10**3,
        lambda local: local.dt.tz_localize(None).dt.tz_localize("UTC"),
        lambda local: local.dt.tz_localize(None) + pd.Timedelta(hours=15),
        lambda local: (local + pd.Timedelta(hours=8)).dt.tz_convert("UTC"),
    ],
)
def test_a_bar_has_its_exchanges_date_however_it_is_stamped(tmp_path, ticker, calendar, zone, stamp):
    prices = walk(ticker)[1]
    prices.assign(date=stamp(prices.date.dt.as_unit("ms").dt.tz_localize(zone))).to_csv(tmp_path / "p.csv", index=False)
    assert read_prices(tmp_path / "p.csv", calendar=calendar).date.tolist() == prices.date.tolist()


def test_bars_that_are_a_day_early_are_refused_even_with_a_calendar():
    prices = walk()[1]
    with pytest.raises(KgeventError, match="a day early"):
        choose_calendar(read_prices(prices.assign(date=prices.date - pd.Timedelta(days=1))), "XNYS", Target())
