"""Adjusted prices on a grid of trading days, and the returns and price features that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from kgevent.console import listed
from kgevent.errors import KgeventError
from kgevent.predictors.market.jumps import Grids, Jump, remove_jumps
from kgevent.predictors.market.sessions import Moment, Sessions, Target, trading_sessions
from kgevent.tickers import ticker_key

PRICE_COLUMNS = ("open", "high", "low", "close")
PRICE_FEATURES = ("close", "high", "low")


@dataclass(frozen=True, eq=False)
class Market:
    """`adjusted[column]` is (days, tickers), NaN where there is no price. Nothing is filled in.

    `jumps` looked like splits or slipped decimal points. They are divided out, and no move that spans one is a label.
    """

    sessions: Sessions
    tickers: list[str]
    adjusted: Grids
    index: "Market | None" = None  # one series, on the same days
    jumps: Sequence[Jump] = ()

    @classmethod
    def of(
        cls,
        prices: pd.DataFrame,
        calendar: str | None = None,
        index: pd.DataFrame | None = None,
        keep_jumps: bool = False,
    ) -> "Market":
        """From tables as `read_prices` gives them."""
        closes = prices.pivot(index="date", columns="ticker", values="close").sort_index()
        first, last = closes.index.to_numpy().astype("datetime64[D]")[[0, -1]]
        extra = extra_days(closes, trading_sessions(calendar, first, last).dates)
        sessions = trading_sessions(calendar, first, last, extra)
        if index is not None and index.ticker.nunique() > 1:
            raise KgeventError(f"--index must hold one series, not {index.ticker.nunique()} tickers.")
        market = None if index is None else cls._on(sessions, index, None, keep_jumps)
        return cls._on(sessions, prices, market, keep_jumps)

    @classmethod
    def _on(cls, sessions: Sessions, prices: pd.DataFrame, index: "Market | None", keep_jumps: bool) -> "Market":
        tickers = sorted(prices.ticker.unique())
        grids = _adjusted_grids(prices, sessions, tickers)
        volume = grids.pop("volume")
        adjusted, jumps = (grids, []) if keep_jumps else remove_jumps(grids, volume)
        return cls(sessions, tickers, adjusted, index, jumps)

    def until(self, date: str | None) -> "Market":
        """The market as it was known at the close of `date`."""
        if date is None:
            return self
        last = self.sessions.day_by(date)
        later = np.arange(len(self.sessions))[:, None] > last
        adjusted = {name: np.where(later, np.nan, grid) for name, grid in self.adjusted.items()}
        return replace(self, adjusted=adjusted, jumps=[jump for jump in self.jumps if jump.day <= last])

    def named_jumps(self) -> list[dict[str, Any]]:
        """The ticker, date and factor of each jump that was taken out, the index's included."""
        named = [
            {"ticker": self.tickers[jump.ticker], "date": self.sessions.date(jump.day), "factor": jump.factor}
            for jump in self.jumps
        ]
        return named + (self.index.named_jumps() if self.index else [])

    @property
    def last_day(self) -> int:
        """The last day with a price; -1 if there is none."""
        return int(np.flatnonzero(np.isfinite(self.adjusted["close"]).any(axis=1)).max(initial=-1))

    def priced_by(self, day: int) -> np.ndarray:
        """Which tickers have had a price by then. The file's other tickers are knowledge of the future."""
        return np.isfinite(self.adjusted["close"][: day + 1]).sum(axis=0) > 0

    def price_at(self, moment: Moment) -> np.ndarray:
        return _shifted(self.adjusted[moment.price], moment.offset)

    def listed(self, target: Target) -> np.ndarray:
        """Which (day, ticker) can be scored: those with a close on the last session that the sample sees."""
        return np.isfinite(self.price_at(Moment(target.last_seen, "close")))

    def returns(self, target: Target, abnormal: bool = False) -> np.ndarray:
        """The move predicted on each (day, ticker); NaN where a gap or a delisting hides one of its prices."""
        if target.is_event_study:
            daily = self.returns(Target("next-close"), abnormal=True)
            return _shifted(daily, -1) + daily + _shifted(daily, 1)
        returns = self.price_at(target.end) / self.price_at(target.start) - 1
        for jump in self.jumps:
            returns[_first_day_past(jump, target.end) : _first_day_past(jump, target.start), jump.ticker] = np.nan
        if not abnormal:
            return returns
        if self.index is not None:
            return returns - self.index.returns(target)
        # A series on its own has no market to be measured against.
        priced = np.isfinite(returns).sum(axis=1, keepdims=True)
        return returns - np.nansum(returns, axis=1, keepdims=True) / np.where(priced > 1, priced, np.inf)

    def features(self, target: Target) -> np.ndarray:
        """(days, tickers, 3): the close, high and low of the last session seen, as returns on the close before."""
        before = self.price_at(Moment(target.last_seen - 1, "close"))
        moves = [self.price_at(Moment(target.last_seen, price)) / before - 1 for price in PRICE_FEATURES]
        return np.stack(moves, axis=-1).astype(np.float32)


def ticker_positions(symbols: pa.ChunkedArray, tickers: Sequence[str]) -> np.ndarray:
    """Where each symbol is in `tickers`; -1 if it is not."""
    numbers = {ticker_key(ticker): number for number, ticker in enumerate(tickers)}
    coded = symbols.fill_null("").combine_chunks().dictionary_encode()
    found = [numbers.get(ticker_key(symbol), -1) for symbol in coded.dictionary.to_pylist()]
    return np.array(found, dtype=np.int64)[coded.indices.to_numpy()]


def describe_jumps(jumps: Sequence[dict[str, Any]]) -> str:
    """One message about the `named_jumps` of a market."""
    named = listed(["{ticker} on {date} ({factor:.3g}x)".format(**jump) for jump in jumps])
    return (
        f"These jumps look like splits or slipped decimal points, so they are neither learnt nor traded: {named}. "
        "If they are real, train with --keep-jumps."
    )


def closes_that_moved(closes: pd.DataFrame) -> pd.DataFrame:
    """Of a table of dates by tickers: which closes are given, and are no copy of the one before."""
    return closes.notna() & (closes != closes.ffill().shift())


def extra_days(closes: pd.DataFrame, sessions: np.ndarray) -> np.ndarray:
    """Some files go on through holidays. A holiday counts if most prices moved, and not if they were copied."""
    dates, moved = closes.index.to_numpy().astype("datetime64[D]"), closes_that_moved(closes).sum(axis=1)
    busy = (moved > 0) & (2 * moved >= closes.notna().sum(axis=1).shift(fill_value=0).rolling(5, 1).max())
    return dates[busy.to_numpy() & ~np.isin(dates, sessions)]


def _adjusted_grids(prices: pd.DataFrame, sessions: Sessions, tickers: list[str]) -> Grids:
    days = pd.Index(sessions.dates).get_indexer(pd.Index(prices.date.to_numpy().astype("datetime64[D]")))
    rows = prices[days >= 0]
    cells = days[days >= 0], pd.Index(tickers).get_indexer(rows.ticker)
    grids = {}
    for column in (*PRICE_COLUMNS, "volume"):
        values = rows.volume if column == "volume" else rows.adj_close * (rows[column] / rows.close)
        grids[column] = np.full((len(sessions), len(tickers)), np.nan)
        grids[column][cells] = values.where((values > 0) & np.isfinite(values))
    return grids


def _first_day_past(jump: Jump, moment: Moment) -> int:
    """The first predicted day for which this moment lies at or after the jump."""
    return max(jump.day - moment.offset + (moment.price == "open" and jump.price == "close"), 0)


def _shifted(grid: np.ndarray, offset: int) -> np.ndarray:
    """Row d holds the row d + offset."""
    return pd.DataFrame(grid).shift(-offset).to_numpy()
