"""Join newer prices to a model's own: new days, corrected days, and history that the vendor has adjusted since."""

from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np
import pandas as pd

from kgevent.console import listed, log
from kgevent.errors import KgeventError
from kgevent.predictors.market.grid import PRICE_COLUMNS
from kgevent.predictors.market.jumps import SPLIT_RATIOS

_KEYS = ["date", "ticker"]
_COMPARED_DAYS = 5
_ROUNDING = 1.5e-3  # of a price that is given in cents
_LARGE = np.log(1.2)
_STRANDED = pd.Timedelta(days=200)  # a row so long after all earlier ones may have a wrong year


def merge_prices(stored: pd.DataFrame, newer: pd.DataFrame) -> pd.DataFrame:
    """Both tables, `newer` winning. A split or dividend since `stored` was saved rescales its history to match."""
    stored = _without_wrong_years(stored.assign(date=stored.date.astype(newer.date.dtype)), newer)
    _check_new_dates(stored, newer)
    factors = _rescalings(stored, newer)
    stored = stored.assign(adj_close=stored.adj_close * stored.ticker.map(factors).astype(float).fillna(1.0))
    if unknown := sorted(set(newer.ticker) - set(stored.ticker)):
        log.info(f"New to this model: {listed(unknown)}")
    newer = newer.merge(stored[[*_KEYS, *PRICE_COLUMNS, "volume"]], "left", _KEYS, suffixes=("", "_stored"))
    # A file of closes must not erase the rest of a bar. That follows the close in a split, and not in a correction.
    follows = (newer.close / newer.close_stored).where(newer.ticker.isin(factors), 1.0)
    for column, scale in {"open": follows, "high": follows, "low": follows, "volume": 1.0}.items():
        newer[column] = newer[column].fillna(newer[f"{column}_stored"] * scale)
    merged = pd.concat([stored, newer[stored.columns]]).drop_duplicates(_KEYS, keep="last")
    return merged.sort_values(["ticker", "date"], ignore_index=True)


def without_dates(prices: pd.DataFrame, dates: Sequence[str]) -> pd.DataFrame:
    """Take back every row of these dates."""
    for day in dates:
        if not (prices.date == day).any():
            raise KgeventError(f"--forget {day}: the model has no price of that date.")
    return prices[~prices.date.isin(pd.to_datetime(list(dates)))].reset_index(drop=True)


def _rescalings(stored: pd.DataFrame, newer: pd.DataFrame) -> dict[str, float]:
    """The factor on the history of each ticker that has been adjusted, by the first days that both tables have."""
    earlier = stored.assign(before=stored.groupby("ticker").adj_close.shift())
    shared = earlier.merge(newer, on=_KEYS, suffixes=("", "_newer")).groupby("ticker").head(_COMPARED_DAYS)
    differing = shared.ticker[shared.adj_close != shared.adj_close_newer].unique()
    factors = {
        str(ticker): _rescaling(days) for ticker, days in shared[shared.ticker.isin(differing)].groupby("ticker")
    }
    return {ticker: factor for ticker, factor in factors.items() if factor != 1}


def _rescaling(days: pd.DataFrame) -> float:
    """An adjustment changes every price by one factor. A correction changes some, each by its own."""
    closes = (days.adj_close_newer / days.adj_close).to_numpy()
    adjustments = closes / (days.close_newer / days.close).to_numpy()
    ratios = np.concatenate([(adjustments * days.open_newer / days.open).dropna(), closes])  # a tie goes to an open
    votes = np.isclose(ratios[:, None], ratios, rtol=_ROUNDING).sum(axis=1)
    factor, unchanged = float(ratios[votes.argmax()]), np.isclose(ratios, 1, rtol=1e-9).sum()
    if unchanged >= votes.max():
        return 1.0
    is_large = abs(np.log(factor)) > _LARGE
    if votes.max() == 1:
        is_split = is_large and np.isclose(max(factor, 1 / factor), SPLIT_RATIOS, rtol=0.02).any()
        factor = factor if is_split else float(adjustments[0])
    # If it was the stored day that broke with its history, then the newer one mends a typo.
    first = days.iloc[0]
    seams = np.abs(np.log(first.adj_close_newer / (first.before * np.array([1, factor]))))
    return 1.0 if is_large and seams[0] < seams[1] else factor


def _stranded(dates: pd.Series) -> pd.Series:
    """The dates from the last gap of many months on, if they are only a few."""
    distinct = dates.drop_duplicates().sort_values().tail(_COMPARED_DAYS + 1)
    return distinct[(distinct.diff() > _STRANDED).cumsum() > 0]


def _without_wrong_years(stored: pd.DataFrame, newer: pd.DataFrame) -> pd.DataFrame:
    """A stranded row is taken back when its ticker's series goes on from where it had been."""
    stranded = _stranded(stored.date)
    if stranded.empty:
        return stored
    reached = stored.date[stored.date < stranded.min()].max()
    resumed = newer[(newer.date > reached - pd.Timedelta(days=7)) & (newer.date < stranded.min() - _STRANDED)]
    wrong = stored.date.isin(stranded) & stored.ticker.isin(resumed.ticker) & ~stored.date.isin(newer.date)
    if wrong.any():
        log.warning(f"Took back {wrong.sum():,} price(s) dated {stored.date[wrong].min():%Y-%m-%d}, as a wrong year.")
    return stored[~wrong]


def _check_new_dates(stored: pd.DataFrame, newer: pd.DataFrame) -> None:
    stranded = _stranded(pd.concat([stored.date, newer.date]))
    for day in stranded[stranded.isin(newer.date)].dt.date[:1]:
        problem = f"The price dated {day} lies many months after all the others"
        if day > date.today() + timedelta(days=1):
            raise KgeventError(f"{problem}, and in the future. Correct its year.")
        log.warning(f"{problem}. If its year is wrong, give the right row, or run `predict --forget {day}`.")
