"""Runs a stored model's fits on the run's news as it is now."""

from collections.abc import Callable

import pandas as pd

from kgevent.predictors.market.grid import Market
from kgevent.predictors.samples.news import Corpus, StockNews
from kgevent.predictors.scoring.fit import Fit, listed_samples, probabilities
from kgevent.store.repeats import REPEAT_WINDOW

_REPEAT_DAYS = int(REPEAT_WINDOW.astype(int)) + 2  # trading days of earlier news in which a repeat's first report lies


class Scorer:
    """`read_corpus(first, last)` gives the news that those days are the first to read."""

    def __init__(self, fits: list[Fit], market: Market, read_corpus: Callable[[int, int], Corpus]) -> None:
        self.fits, self.market, self.settings, self._read_corpus = fits, market, fits[0].settings, read_corpus

    def read_news(self, fit: Fit, first: int, last: int) -> StockNews:
        """All that the samples of these days read."""
        start = first - fit.shape.window + 1
        return fit.news(self._read_corpus(start - _REPEAT_DAYS, last), self.market).within(start, last)

    def score_from(self, day: int) -> list[pd.DataFrame]:
        """Score the days from `day` on afresh. Each fit gives a table."""
        tables = []
        for fit in self.fits:
            first, last = fit.scored_days(self.market)
            if max(first, day) <= last:
                dataset = fit.dataset(self.read_news(fit, max(first, day), last), self.market)
                days, tickers = listed_samples(self.market, self.settings, max(first, day), last)
                by_seed = probabilities(fit.networks, dataset, days, tickers)
                tables.append(fit.score_table(self.market, days, tickers, by_seed))
        return tables
