"""Adjusted prices on a grid of trading days, and the returns and price features that follow from them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kgevent.console import log
from kgevent.errors import KgeventError
from kgevent.predictors.sessions import DEFAULT_CALENDAR, Moment, Sessions, Target, trading_sessions

PRICE_COLUMNS = ("open", "high", "low", "close")
PRICE_FEATURES = ("close", "high", "low")
_TELLING_MISMATCH = 3  # days in each direction; fewer could be slips in the file


@dataclass(frozen=True)
class Market:
    """`adjusted[column]` is (days, tickers), NaN where there is no price. Nothing is filled in."""

    sessions: Sessions
    tickers: list[str]
    adjusted: dict[str, np.ndarray]
    index: dict[str, np.ndarray] | None = None  # likewise, (days, 1)

    @classmethod
    def of(cls, prices: pd.DataFrame, calendar: str | None = None, index: pd.DataFrame | None = None) -> "Market":
        """From tables as `read_prices` gives them."""
        closes = prices.pivot(index="date", columns="ticker", values="close").sort_index()
        dates = closes.index.to_numpy().astype("datetime64[D]")
        sessions = trading_sessions(calendar or DEFAULT_CALENDAR, dates[0], dates[-1])
        # Some files go on through holidays. A holiday counts if most prices moved, and not if they were copied.
        moved = (closes.notna() & (closes != closes.ffill().shift())).sum(axis=1)
        busy = (moved > 0) & (2 * moved >= closes.notna().sum(axis=1).shift(fill_value=0).rolling(5, 1).max())
        extra = dates[busy.to_numpy() & ~np.isin(dates, sessions.dates)]
        if len(extra):
            unpriced = np.setdiff1d(sessions.dates[sessions.dates <= dates[-1]], dates)
            if calendar is None and min(len(extra), len(unpriced)) >= _TELLING_MISMATCH:
                raise KgeventError(
                    f"These prices don't follow New York's calendar: they trade on {extra[0]} and not on "
                    f"{unpriced[0]}, among other days. Name the exchange, as in --calendar XLON."
                )
            sessions = trading_sessions(calendar or DEFAULT_CALENDAR, dates[0], dates[-1], extra)
        tickers = sorted(closes.columns)
        if index is not None and index.ticker.nunique() > 1:
            raise KgeventError(f"--index must hold one series, not {index.ticker.nunique()} tickers.")
        index_grid = None if index is None else _adjusted_grid(index, sessions, [index.ticker.iloc[0]])
        return cls(sessions, tickers, _adjusted_grid(prices, sessions, tickers), index_grid)

    @property
    def last_day(self) -> int:
        """The last day with a price; -1 if there is none."""
        return int(np.flatnonzero(np.isfinite(self.adjusted["close"]).any(axis=1)).max(initial=-1))

    def priced_by(self, day: int) -> np.ndarray:
        """Which tickers have had a price by then. The file's other tickers are knowledge of the future."""
        return np.isfinite(self.adjusted["close"][: day + 1]).any(axis=0)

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
        returns = _returns(self.adjusted, target)
        if not abnormal:
            return returns
        if self.index is not None:
            return returns - _returns(self.index, target)
        # A series on its own has no market to be measured against.
        priced = np.isfinite(returns).sum(axis=1, keepdims=True)
        return returns - np.nansum(returns, axis=1, keepdims=True) / np.where(priced > 1, priced, np.inf)

    def features(self, target: Target) -> np.ndarray:
        """(days, tickers, 3): the close, high and low of the last session seen, as returns on the close before."""
        before = self.price_at(Moment(target.last_seen - 1, "close"))
        moves = [self.price_at(Moment(target.last_seen, price)) / before - 1 for price in PRICE_FEATURES]
        return np.stack(moves, axis=-1).astype(np.float32)


def _adjusted_grid(prices: pd.DataFrame, sessions: Sessions, tickers: list[str]) -> dict[str, np.ndarray]:
    days = pd.Index(sessions.dates).get_indexer(pd.Index(prices.date.to_numpy().astype("datetime64[D]")))
    rows = prices[days >= 0]
    cells = days[days >= 0], pd.Index(tickers).get_indexer(rows.ticker)
    grid = {}
    for column in PRICE_COLUMNS:
        values = rows.adj_close * (rows[column] / rows.close)
        grid[column] = np.full((len(sessions), len(tickers)), np.nan)
        grid[column][cells] = values.where((values > 0) & np.isfinite(values))
    return grid


def _shifted(grid: np.ndarray, offset: int) -> np.ndarray:
    """Row d holds the row d + offset."""
    return pd.DataFrame(grid).shift(-offset).to_numpy()


def _returns(grid: dict[str, np.ndarray], target: Target) -> np.ndarray:
    start, end = (_shifted(grid[moment.price], moment.offset) for moment in (target.start, target.end))
    return end / start - 1


def merge_prices(stored: pd.DataFrame, newer: pd.DataFrame) -> pd.DataFrame:
    """Both tables, `newer` winning. A split or dividend since `stored` was saved rescales its history to match."""
    keys = ["date", "ticker"]
    stored = stored.assign(date=stored.date.astype(newer.date.dtype))
    shared = stored.merge(newer, on=keys, suffixes=("", "_newer")).sort_values("date")
    ratios = (shared.adj_close_newer / shared.adj_close).groupby(shared.ticker).first()
    stored = stored.assign(adj_close=stored.adj_close * stored.ticker.map(ratios).astype(float).fillna(1.0))
    if unknown := sorted(set(newer.ticker) - set(stored.ticker)):
        log.info(f"New to this model: {', '.join(unknown[:10])}{', ...' if len(unknown) > 10 else ''}")
    newer = newer.merge(stored[[*keys, *PRICE_COLUMNS]], "left", keys, suffixes=("", "_stored"))
    for column in ("open", "high", "low"):  # a file of closes must not erase these
        newer[column] = newer[column].fillna(newer[f"{column}_stored"] * (newer.close / newer.close_stored))
    merged = pd.concat([stored, newer[stored.columns]]).drop_duplicates(keys, keep="last")
    return merged.sort_values(["ticker", "date"], ignore_index=True)
