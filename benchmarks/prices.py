"""The check for splits and slipped decimal points: the real moves that it costs, and the splits that it finds."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.harness import Bench, Row
from kgevent.predictors.market.grid import PRICE_COLUMNS, Market
from kgevent.predictors.market.sessions import Target
from kgevent.readers.prices import read_prices

SETS = {"S&P 500 stocks": "sp500_stocks", "StockNet": "stocknet"}
RATIOS = (2, 3, 4, 7, 10, 1 / 2, 1 / 10, 1 / 20)
LARGE = 0.2


def quality(bench: Bench) -> Iterator[Row]:
    for title, folder in SETS.items():
        whole = read_prices(bench.data / "news" / folder / "prices.csv.gz")
        closes = whole.assign(open=np.nan, high=np.nan, low=np.nan, volume=np.nan)
        large = (np.abs(Market.of(whole, keep_jumps=True).returns(Target())) > LARGE).sum()
        for form, prices in (("whole bars", whole), ("closes only", closes)):
            jumps = ["{ticker} on {date}".format(**jump) for jump in Market.of(prices).named_jumps()]
            taken = f"{len(jumps)}" + f" ({', '.join(jumps)})" * bool(jumps)
            yield Row(f"{title}, {form}: jumps taken out, of {large} daily moves beyond {LARGE:.0%}", taken)
            yield Row(f"{title}, {form}: splits found, with one put into each stock", f"{_found(prices):.1%}")


def _found(prices: pd.DataFrame) -> float:
    """Each stock is split on a random day, by one of `RATIOS`, with its volume to match."""
    random = np.random.default_rng(0)
    days = prices.groupby("ticker").date.agg(lambda dates: dates.iloc[random.integers(1, len(dates))])
    ratios = pd.Series(random.choice(RATIOS, len(days)), days.index)
    factors = prices.ticker.map(ratios).where(prices.date >= prices.ticker.map(days), 1.0)
    split = prices.assign(**{name: prices[name] / factors for name in (*PRICE_COLUMNS, "adj_close")})
    jumps = Market.of(split.assign(volume=prices.volume * factors)).named_jumps()
    return sum(days[jump["ticker"]] == pd.Timestamp(jump["date"]) for jump in jumps) / len(days)
