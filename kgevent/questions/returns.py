"""Abnormal returns on the trading days around news."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from kgevent.errors import check_choice
from kgevent.predictors.market.grid import Market, ticker_positions
from kgevent.predictors.market.sessions import Target
from kgevent.times import check_times_are_not_dates

MODELS = ("market-adjusted", "market-model")
ESTIMATION_DAYS, LEAST_ESTIMATION_DAYS, GAP_DAYS = 250, 60, 10


@dataclass(frozen=True)
class EventReturns:
    """News item i concerns the market's stock `stocks[i]`, or -1 if that has no prices."""

    market: Market
    stocks: np.ndarray
    days: np.ndarray  # day 0: the session in which the news came, or else the next
    tradable: np.ndarray  # the first day whose return starts at a close after the news
    model: str
    lead: int  # the most days before day 0 that are looked at; the market model is fitted before them

    @classmethod
    def of(cls, market: Market, rows: pa.Table, model: str, lead: int) -> "EventReturns":
        """`rows` has `ticker` and `published`."""
        check_choice("--model", model, MODELS)
        published, sessions = rows["published"], market.sessions
        check_times_are_not_dates(published, sessions.zone)
        days = sessions.first_usable(published, Target("car3"))
        # Day 0 would else gather all the news from before the prices begin.
        stocks = np.where(days > 0, ticker_positions(rows["ticker"], market.tickers), -1)
        return cls(market, stocks, days, sessions.first_usable(published, Target("next-close")), model, lead)

    @cached_property
    def _own(self) -> np.ndarray:
        return self.market.returns(Target("next-close"))

    @cached_property
    def _of_market(self) -> np.ndarray:
        """(days, stocks), though the same for each stock that has a return."""
        return self._own - self.market.returns(Target("next-close"), abnormal=True)

    @cached_property
    def _fit(self) -> tuple[np.ndarray, np.ndarray]:
        """Each item's alpha and beta, by least squares."""
        if self.model != "market-model":
            return np.zeros(len(self.days)), np.ones(len(self.days))
        is_known = np.isfinite(self._of_market)
        x, y = (np.where(is_known, grid, 0) for grid in (self._of_market, self._own))
        last = (self.days - self.lead - GAP_DAYS).clip(0, len(x))
        first = (last - ESTIMATION_DAYS).clip(0)
        totals = (np.pad(grid.cumsum(axis=0), [(1, 0), (0, 0)]) for grid in (is_known, x, y, x * x, x * y))
        n, sx, sy, sxx, sxy = (total[last, self.stocks] - total[first, self.stocks] for total in totals)
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = n * sxx - sx * sx
            beta = np.where(n >= LEAST_ESTIMATION_DAYS, np.where(spread > 0, (n * sxy - sx * sy) / spread, 0), np.nan)
            return (sy - beta * sx) / n, beta

    def abnormal(self, days: np.ndarray) -> np.ndarray:
        """(items, k) days -> each item's abnormal return on them, or NaN."""
        is_priced = (days >= 0) & (days < len(self._own)) & (self.stocks >= 0)[:, None]
        cells, (alpha, beta) = (np.where(is_priced, days, 0), self.stocks[:, None]), self._fit
        return np.where(is_priced, self._own[cells] - alpha[:, None] - beta[:, None] * self._of_market[cells], np.nan)

    def around(self, first: int, last: int) -> tuple[np.ndarray, np.ndarray]:
        """The days of a window around day 0, and their abnormal returns."""
        days = self.days[:, None] + np.arange(first, last + 1)
        return days, self.abnormal(days)

    def drift(self, length: int) -> tuple[np.ndarray, np.ndarray]:
        """The same for the days that could have been traded. A stock that is delisted meanwhile counts until then."""
        days = self.tradable[:, None] + np.arange(length)
        returns = self.abnormal(days)
        is_known = np.isfinite(returns[:, :1]) & (days[:, -1:] <= self.market.last_day)
        return days, np.where(is_known, np.nan_to_num(returns), np.nan)
