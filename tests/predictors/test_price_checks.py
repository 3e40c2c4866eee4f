import numpy as np
import pandas as pd
import pytest

import kgevent
from kgevent.errors import KgeventError
from kgevent.predictors.market.corrections import merge_prices
from kgevent.predictors.market.grid import PRICE_COLUMNS, Market
from kgevent.predictors.market.sessions import Target, trading_sessions
from kgevent.readers.prices import read_prices

DAY, BAR = 30, list(PRICE_COLUMNS)


def bars():
    days = trading_sessions("XNYS", np.datetime64("2023-01-03"), np.datetime64("2023-03-01")).dates
    random = np.random.default_rng(0)
    close = 80 * np.cumprod(1 + random.normal(0, 0.008, len(days)))
    opened = np.r_[80, close[:-1]] * (1 + random.normal(0, 0.002, len(days)))
    high, low = np.maximum(opened, close) * 1.004, np.minimum(opened, close) * 0.996
    columns = {"open": opened, "high": high, "low": low, "close": close, "volume": 1e6}
    return pd.DataFrame({"date": days, "ticker": "NRV", **columns})


def scaled(rows, columns, factor, volume=1.0):
    prices = bars()
    prices.loc[rows, columns] *= factor
    prices.loc[DAY, "volume"] *= volume
    return prices


ONWARDS, THAT_DAY = slice(DAY, None), slice(DAY, DAY)
FALSE_JUMPS = {
    "2 for 1": scaled(ONWARDS, BAR, 1 / 2, volume=2),
    "7 for 1": scaled(ONWARDS, BAR, 1 / 7, volume=9),
    "1 for 20": scaled(ONWARDS, BAR, 20, volume=0.05),
    "a day in pence": scaled(THAT_DAY, BAR, 100),
    "a slipped close": scaled(THAT_DAY, ["close"], 0.1),
}


@pytest.mark.parametrize("columns", [[*BAR, "volume"], BAR, ["open", "close"], ["close"]])
@pytest.mark.parametrize("case", FALSE_JUMPS)
def test_a_split_or_a_slip_is_named_and_is_neither_a_label_nor_a_gain(case, columns):
    market, clean = (
        Market.of(read_prices(table[["date", "ticker", *columns]])) for table in (FALSE_JUMPS[case], bars())
    )
    assert market.named_jumps()[0]["date"] == market.sessions.date(DAY)
    np.testing.assert_allclose(market.adjusted["close"], clean.adjusted["close"])
    returns, true = market.returns(Target(horizon=3))[:, 0], clean.returns(Target(horizon=3))[:, 0]
    assert np.isnan(returns[DAY - 2 : DAY + 1]).all() and np.isfinite(returns[[DAY - 3, DAY + 3]]).all()
    np.testing.assert_allclose(returns[np.isfinite(returns)], true[np.isfinite(returns)])


def test_a_three_for_two_split_is_found_only_by_its_quiet_volume():
    split = scaled(ONWARDS, BAR, 2 / 3, volume=1.5)
    assert len(Market.of(read_prices(split)).jumps) == 1 and not Market.of(read_prices(split[["date", "close"]])).jumps


def crash_during_the_day():
    prices = scaled(slice(DAY + 1, None), BAR, 0.5).drop(columns="volume")
    prices.loc[DAY, ["low", "close"]] *= 0.5
    return prices


@pytest.mark.parametrize(
    "prices",
    [
        scaled(ONWARDS, BAR, 0.5, volume=12),
        scaled(ONWARDS, BAR, 2.0, volume=25),
        scaled(ONWARDS, BAR, 0.1, volume=60),
        scaled(ONWARDS, BAR, 0.42)[["date", "close"]],
        scaled(ONWARDS, BAR, 1.7)[["date", "close"]],
        crash_during_the_day(),
    ],
)
def test_a_crash_or_a_takeover_counts(prices):
    market = Market.of(read_prices(prices))
    assert not market.jumps and market.returns(Target())[DAY, 0] == pytest.approx(prices.close.pct_change()[DAY])


def test_later_prices_change_no_verdict_and_the_check_can_be_turned_off():
    prices = read_prices(FALSE_JUMPS["2 for 1"])
    assert Market.of(prices[: DAY + 1]).jumps == Market.of(prices).jumps != []
    assert Market.of(prices, keep_jumps=True).returns(Target())[DAY, 0] == pytest.approx(-0.5, abs=0.02)


def test_train_and_backtest_name_a_reverse_split(cli, small_copy, tmp_path):
    clean, prices = kgevent.backtest(small_copy.run, "dnn"), pd.read_csv(small_copy.prices)
    prices.loc[(prices.ticker == "NOVL") & (prices.date >= "2021-08-02"), BAR] *= 20
    prices.to_csv(tmp_path / "split.csv", index=False)
    options = ("--model", "dnn", "--run", small_copy.run)
    assert "NOVL on 2021-08-02" in cli("train", *options, "--prices", tmp_path / "split.csv", "--epochs", 1).err
    result = kgevent.backtest(small_copy.run, "dnn")
    assert "NOVL on 2021-08-02" in str(result)
    assert result.strategies["market"].total_return == pytest.approx(clean.strategies["market"].total_return)


def returns_after(*tables):
    prices = read_prices(tables[0])
    for table in tables[1:]:
        prices = merge_prices(prices, read_prices(table))
    return prices.adj_close.pct_change().to_numpy()


@pytest.mark.parametrize("columns", [[*BAR, "volume"], ["close"]])
@pytest.mark.parametrize("overlap", [slice(DAY, None), slice(DAY - 2, None)])
@pytest.mark.parametrize(("wrong", "factor"), [(["close"], 1.013), (["close"], 10), (BAR, 0.1), (["close"], 0.5)])
def test_a_corrected_day_is_no_split(columns, overlap, wrong, factor):
    first, second = scaled(THAT_DAY, wrong, factor).loc[:DAY], bars().loc[overlap]
    tables = (table[["date", "ticker", *columns]] for table in (first, second))
    np.testing.assert_allclose(returns_after(*tables), returns_after(bars()))


@pytest.mark.parametrize(
    "adjusted",
    [
        lambda prices: prices.assign(**{name: prices[name] / 4 for name in BAR}),
        lambda prices: prices.assign(**{name: prices[name] * 0.99 for name in BAR}),
        lambda prices: prices[["date", "ticker"]].assign(close=prices.close / 2),
        lambda prices: prices[["date", "ticker", "close"]].assign(adj_close=prices.close * 0.99),
    ],
)
def test_a_split_or_a_dividend_rescales_the_history(adjusted):
    np.testing.assert_allclose(returns_after(bars().loc[:DAY], adjusted(bars().loc[DAY:])), returns_after(bars()))


def test_a_split_after_a_midday_quote_goes_by_the_open():
    halved = scaled(slice(None), BAR, 0.5).loc[DAY:]
    np.testing.assert_allclose(
        returns_after(scaled(THAT_DAY, ["close"], 1.01).loc[:DAY], halved), returns_after(bars())
    )


def test_a_file_of_closes_erases_no_open():
    merged = merge_prices(read_prices(bars()), read_prices(bars()[["date", "ticker"]].assign(close=bars().close / 2)))
    np.testing.assert_allclose(merged.open, bars().open / 2)


@pytest.mark.parametrize("remedy", ["the right row", "forget"])
def test_a_row_with_a_wrong_year_can_be_taken_back(small_copy, remedy):
    run, before = small_copy.run, kgevent.predict(small_copy.run, "dnn")
    row = pd.read_csv(small_copy.prices).tail(1)
    assert kgevent.predict(run, "dnn", row.assign(date=row.date.str.replace("2021", "2024"))).date.max().year == 2024
    kgevent.predict(run, "dnn", row) if remedy == "the right row" else kgevent.predict(run, "dnn", forget="2024-08-20")
    pd.testing.assert_frame_equal(kgevent.predict(run, "dnn"), before)


def test_a_price_from_the_future_is_refused(small_copy):
    with pytest.raises(KgeventError, match="2101-08-19.*Correct its year"):
        kgevent.predict(small_copy.run, "dnn", pd.read_csv(small_copy.prices).tail(1).assign(date="2101-08-19"))


@pytest.mark.parametrize("name", ["close_adjusted", "adj_price", "Adj. Closing Price", "Close (adj)", "PX_LAST_ADJ"])
def test_the_adjusted_close_is_found_under_its_many_names(name):
    table = pd.DataFrame({"date": ["2023-01-03"], "close": [100.0], name: [50.0], "unadjusted_close": [100.0]})
    assert read_prices(table)[["close", "adj_close"]].values.tolist() == [[100, 50]]


def test_a_column_that_may_hold_adjusted_closes_is_not_passed_over():
    with pytest.raises(KgeventError, match="'close_tr_adj_usd'"):
        read_prices(pd.DataFrame({"date": ["2023-01-03"], "close": [100.0], "close_tr_adj_usd": [50.0]}))
