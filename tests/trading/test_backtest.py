from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from kgevent.errors import KgeventError
from kgevent.predictors.backtest import portfolios
from kgevent.predictors.backtest.signals import alphalens_factor, qlib_signal
from kgevent.predictors.backtest.strategies import BacktestSettings, run_backtest
from kgevent.predictors.market.grid import Market
from kgevent.predictors.market.sessions import Target, trading_sessions
from kgevent.readers.prices import read_prices

DAYS = pd.to_datetime(["2024-03-01", "2024-03-04", "2024-03-05", "2024-03-06"])  # Friday to Wednesday
CLOSES = {"A": [100, 110, 121, 121], "B": [100, 90, 99, 89.1]}
SCORES = {"A": [0.5, 0.2, -0.1], "B": [-0.5, 0.1, 0.3]}  # for Monday to Wednesday
ON_PAPER = BacktestSettings(top_k=1, cost=0.01, random_runs=0)


def market_of(days=DAYS, **fields):
    frames = {name: pd.DataFrame(values, days).stack() for name, values in fields.items()}
    return Market.of(read_prices(pd.DataFrame(frames).rename_axis(["date", "ticker"])))


def scores_of(scores, days=DAYS[1:]):
    return pd.DataFrame(scores, days).stack().rename_axis(["date", "ticker"]).reset_index(name="score")


def backtest(scores=SCORES, target="next-close", reads_prices=False, settings=ON_PAPER, horizon=1, **fields):
    market = market_of(**({"close": CLOSES} | fields))
    return run_backtest(scores_of(scores), market, Target(target, horizon), reads_prices, settings)


def test_top_k_on_paper():
    # Buy A (1% cost) and earn 10%; keep it, free, and earn 10%; swap it for B (2%) and lose 10%.
    result, returns = backtest(), np.array([0.09, 0.10, -0.12])
    top = result.strategies["top-k"]
    assert result.equity["top-k"].tolist() == pytest.approx([1.09, 1.199, 1.05512])
    assert (top.turnover, top.max_drawdown) == pytest.approx((1, 0.12))
    assert top.annual_return == pytest.approx(1.05512**84 - 1)
    assert top.sharpe == pytest.approx(returns.mean() / returns.std(ddof=1) * 252**0.5)
    assert result.equity["market"].tolist() == pytest.approx([1, 1.1, 1.045])


def test_long_short_on_paper():
    # Monday earns 5% on each side. That leaves A at 0.55/1.1 and B at -0.45/1.1, so Tuesday sells 1/11 more of B.
    equity = backtest().equity["long-short"]
    assert equity.iloc[:2].tolist() == pytest.approx([1.09, 1.09 * (1 - 0.01 / 11)])


def test_take_profit_on_paper():
    opens, free = {"A": [100] * 4, "B": [100] * 4}, replace(ON_PAPER, cost=0)
    fields = {
        "open": opens,
        "high": {"A": [100, 103, 101, 100], "B": [100, 104, 100, 101]},
        "low": {"A": [100, 95, 97, 98], "B": [100, 99.5, 100, 100]},
        "close": {"A": [100, 96, 97, 100], "B": [100, 104, 100, 101]},
    }
    # Monday: long A reaches +2%, short B is covered at the close, -4%. Tuesday: A closes -3%. Wednesday: +1% each.
    assert backtest(settings=free, **fields).equity["take-profit"].tolist() == pytest.approx(
        np.cumprod([0.99, 0.985, 1.01])
    )
    assert backtest(settings=replace(free, threshold=0.7), **fields).strategies[
        "take-profit"
    ].total_return == pytest.approx(-0.01)


def test_a_day_trade_pays_for_both_sides_every_day():
    result = backtest(target="open-close", open=CLOSES)
    assert result.equity["top-k"].tolist() == pytest.approx([0.98, 0.98**2, 0.98**3])


def test_a_model_that_read_the_close_trades_at_the_next_price():
    opens = {"A": [100, 110, 110, 110], "B": [100] * 4}  # all of A's gain comes overnight
    assert backtest(reads_prices=True, open=opens).equity["top-k"].tolist() == pytest.approx([0.99, 0.99])
    assert backtest(reads_prices=True).equity["top-k"].tolist() == pytest.approx([1.09, 1.09])


def test_longer_horizons_do_not_overlap():
    assert backtest(horizon=2).equity["top-k"].tolist() == pytest.approx([1.20])


def test_a_halt_does_not_hide_a_loss():
    result = backtest(close={"A": [100, np.nan, 50, 50], "B": [100, 101, 102, 103]})
    assert result.equity["top-k"].iloc[0] == pytest.approx(0.49)


def test_tied_stocks_share_the_places_left():
    weights = portfolios.top_k(np.array([[0.9, 0.1, 0.1, np.nan], [np.nan, np.nan, np.nan, 0.2]]), 2)
    assert weights.tolist() == [[0.5, 0.25, 0.25, 0], [0, 0, 0, 1]]


@pytest.mark.parametrize("stocks", [1, 10])
def test_random_signals_tell_foresight_from_noise(stocks):
    random, days = np.random.default_rng(0), pd.bdate_range("2024-09-03", periods=60)
    closes = pd.DataFrame(np.exp(random.normal(0, 0.01, (60, stocks)).cumsum(axis=0)), days).add_prefix("S")
    market, moves = market_of(days, close=closes), closes.pct_change()[1:]

    def p_value(signal):
        result = run_backtest(scores_of(signal, days[1:]), market, Target(), False, BacktestSettings(random_runs=199))
        return result.strategies["long-short"].p_value

    assert p_value(moves) == 1 / 200
    assert 0.25 < np.mean([p_value(moves * 0 + random.normal(size=moves.shape)) for _ in range(12)]) < 0.75


def test_each_export_is_lagged_once():
    market, scores = market_of(close=CLOSES, open={"A": [99, 105, 111, 121], "B": [99] * 4}), scores_of(SCORES)
    friday, monday = DAYS[:2]
    for target, date, price in (("next-close", friday, 100), ("open-open", monday, 105)):
        assert qlib_signal(scores, market, Target(target))[friday, "A"] == 0.5
        factor, prices = alphalens_factor(scores, market, Target(target), False)
        assert (factor[date, "A"], prices.loc[date, "A"]) == (0.5, price)
    factor, prices = alphalens_factor(scores, market, Target(), True)  # it read Friday's close, so can't trade at it
    assert (factor[monday, "A"], prices.loc[monday, "A"]) == (0.5, 105)


def test_an_event_study_is_never_traded():
    for export in (qlib_signal, partial(alphalens_factor, reads_prices=False)):
        with pytest.raises(KgeventError, match="event study"):
            export(scores_of(SCORES), market_of(close=CLOSES), Target("car3"))
    with pytest.raises(KgeventError, match="event study"):
        backtest(target="car3")


@pytest.mark.parametrize(("calendar", "year"), [("XNYS", 252), ("24/7", 365), ("XTKS", 245)])
def test_returns_are_annualised_by_the_calendars_own_year(calendar, year):
    days = pd.DatetimeIndex(trading_sessions(calendar, np.datetime64("2021-01-04"), np.datetime64("2024-01-04")).dates)
    market = Market.of(read_prices(pd.DataFrame({"date": days, "close": 1.001 ** np.arange(len(days))})), calendar)
    result = run_backtest(
        scores_of({"PRICES": [1.0] * (len(days) - 1)}, days[1:]),
        market,
        Target(),
        False,
        BacktestSettings(random_runs=0),
    )
    assert result.strategies["market"].annual_return == pytest.approx(1.001**year - 1, rel=0.005)
