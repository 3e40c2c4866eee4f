"""Scores dated as other backtesters expect them, so that each is lagged exactly once."""

import numpy as np
import pandas as pd

from kgevent.predictors.backtest.periods import trade_moments
from kgevent.predictors.backtest.strategies import check_tradable
from kgevent.predictors.market.grid import Market
from kgevent.predictors.market.sessions import Target


def qlib_signal(scores: pd.DataFrame, market: Market, target: Target) -> pd.Series:
    """Qlib trades a score dated T on T+1, so each is dated the trading day before the day that it predicts."""
    return _redated(scores, market, target, -1).rename_axis(["datetime", "instrument"]).rename("score")


def alphalens_factor(
    scores: pd.DataFrame, market: Market, target: Target, reads_prices: bool
) -> tuple[pd.Series, pd.DataFrame]:
    """The factor and its wide prices. Alphalens adds no lag, so each score is dated by the price that it trades at."""
    entry, _ = trade_moments(target, reads_prices, bool(np.isfinite(market.adjusted["open"]).any()))
    factor = _redated(scores, market, target, entry.offset).rename_axis(["date", "asset"]).rename("factor")
    dates = pd.DatetimeIndex(market.sessions.dates.astype("datetime64[ns]"), name="date")
    prices = pd.DataFrame(market.adjusted[entry.price], dates, market.tickers)[: market.last_day + 1]
    return factor, prices


def _redated(scores: pd.DataFrame, market: Market, target: Target, offset: int) -> pd.Series:
    check_tradable(target)
    dates = market.sessions.dates
    days = np.searchsorted(dates, scores["date"].to_numpy().astype(dates.dtype)) + offset
    redated = scores.assign(date=dates[days].astype("datetime64[ns]"))
    return redated.set_index(["date", "ticker"])["score"].sort_index()
