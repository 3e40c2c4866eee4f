"""Holding periods: for each, the scores known before it and the returns that could be earned in it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kgevent.predictors.market.grid import Market
from kgevent.predictors.market.sessions import Moment, Target

TAKE_PROFIT_LONG, TAKE_PROFIT_SHORT = 0.02, 0.01  # Ding et al. 2015


@dataclass(frozen=True)
class Periods:
    """Arrays are (periods, tickers). A stock that can't be traded has a NaN score and zero returns."""

    dates: np.ndarray
    scores: np.ndarray
    long: np.ndarray  # the stock's return for one who is long
    short: np.ndarray  # and for one who is short: the same, unless they leave at different prices
    per_year: float
    held_between: bool  # whether a position can be carried into the next period


def trade_moments(target: Target, reads_prices: bool, has_opens: bool) -> tuple[Moment, Moment]:
    """The prices to enter and leave at: the label's own, unless the model read the first of them."""
    if not reads_prices or target.start.price == "open":
        return target.start, target.end
    price = "open" if has_opens else "close"
    return Moment(0, price), Moment(target.horizon, price)


def holding_periods(scores: pd.DataFrame, market: Market, entry: Moment, exit: Moment, days: int) -> Periods:
    """Back-to-back periods of `days` trading days, from the first scored day."""
    bought = market.price_at(entry)
    # A halted stock is sold when it trades again, and a delisted one at its last close: neither loss is skipped.
    later = pd.DataFrame(market.adjusted[exit.price]).bfill()
    sold = later.fillna(pd.DataFrame(market.adjusted["close"]).ffill()).shift(-exit.offset).to_numpy()
    returns = sold / bought - 1
    return _periods(scores, market, returns, returns, exit.offset, days, entry.price == exit.price)


def take_profit_periods(scores: pd.DataFrame, market: Market) -> Periods:
    """Enter at the open; leave at the target if the day's range reaches it, else at the close."""
    high, low, close = (market.adjusted[price] / market.adjusted["open"] - 1 for price in ("high", "low", "close"))
    long = np.where(high >= TAKE_PROFIT_LONG, TAKE_PROFIT_LONG, close)
    short = np.where(low <= -TAKE_PROFIT_SHORT, -TAKE_PROFIT_SHORT, close)
    return _periods(scores, market, long, short, 0, 1, False)


def _periods(
    scores: pd.DataFrame, market: Market, long: np.ndarray, short: np.ndarray, exit: int, days: int, held: bool
) -> Periods:
    dates = pd.DatetimeIndex(market.sessions.dates)
    grid = scores.pivot(index="date", columns="ticker", values="score").reindex(index=dates, columns=market.tickers)
    scored = np.flatnonzero(grid.notna().any(axis=1))
    rows = np.arange(scored[0], min(int(scored[-1]), market.last_day - exit) + 1, days) if len(scored) else scored
    tradable = np.isfinite(long[rows])
    signal = np.where(tradable, grid.to_numpy(float)[rows], np.nan)
    returns = np.nan_to_num(long[rows]), np.nan_to_num(short[rows])
    return Periods(market.sessions.dates[rows], signal, *returns, market.sessions.days_a_year / days, held)
