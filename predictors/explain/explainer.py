"""Finds the sample behind one score, and has it explained."""

from collections.abc import Iterable, Iterator
from datetime import date as Date
from itertools import groupby
from operator import itemgetter

import numpy as np

from kgevent.errors import KgeventError
from kgevent.predictors.explain.attribution import Attributor
from kgevent.predictors.explain.explanation import Explanation, StockDay, event_parts, graph_paths, reading_notes
from kgevent.predictors.samples.news import StockNews
from kgevent.predictors.samples.vectors import TEXT_METHODS
from kgevent.predictors.scoring.fit import Fit, edge_positions
from kgevent.predictors.scoring.scorer import Scorer
from kgevent.times import DATE_LENGTH, iso_date

GRAPH_LAYERS = 2


class Explainer:
    """`moves` is (days, tickers): the returns that followed. Tickers are given in the model's own spelling."""

    def __init__(self, scorer: Scorer, moves: np.ndarray) -> None:
        self.scorer, self.market, self.settings, self._moves = scorer, scorer.market, scorer.settings, moves
        self.scored_news: dict[Fit, StockNews] = {}
        self._ahead = self.settings.move.end.offset + 1  # days on which the news of the move itself becomes readable

    def warm(self) -> None:
        for fit in self.scorer.fits:
            first, last = fit.scored_days(self.market)
            news = self.scored_news[fit] = self.scorer.read_news(fit, first, last + self._ahead)
            newest = news.events.day.max()
            fit.inputs.items(news.within(newest, newest))  # an encoder builds its indexes on first use

    def sample(self, ticker: str, date: str | Date) -> StockDay:
        """With the news and prices of every neighbour that can reach the stock through the graph."""
        fit, day, stock = self._locate(ticker, date)
        return next(self._samples(fit, [day], stock))

    def _samples(self, fit: Fit, days: list[int], stock: int) -> Iterator[StockDay]:
        """Their windows overlap, so the news of all of them is encoded in one go."""
        cached = fit in self.scored_news and min(days) >= fit.scored_days(self.market)[0]
        news = self.scored_news[fit] if cached else self.scorer.read_news(fit, min(days), max(days) + self._ahead)
        reaching = [self._reaching(fit, day, stock) for day in days]
        read = news.on(np.subtract.outer(days, np.arange(fit.shape.window)).ravel(), np.concatenate(reaching))
        dataset = fit.dataset(read, self.market)
        for day, stocks in zip(days, reaching, strict=True):
            batch = dataset.batch(np.full(len(stocks), day), stocks)
            items = dataset.items.frame.iloc[batch.items.numpy()]
            attributor = Attributor(fit.networks, batch, int(np.searchsorted(stocks, stock)))
            yield StockDay(
                attributor, items.assign(own=items.ticker == stock), read, day, self._unread(news, day, stock)
            )

    def _reaching(self, fit: Fit, day: int, stock: int) -> np.ndarray:
        stocks = np.array([stock])
        if "no-graph" not in self.settings.ablations:
            sources, targets = edge_positions(self.market, fit.universe)
            listed = self.market.listed(self.settings.move)[day]
            for _ in range(GRAPH_LAYERS + ("gcn" in self.settings.ablations)):  # convolution also counts degrees
                stocks = np.union1d(stocks, sources[np.isin(targets, stocks) & listed[sources]])
        return stocks

    def _unread(self, news: StockNews, day: int, stock: int) -> np.ndarray:
        later = news.within(day + 1, day + self._ahead, np.array([stock])).documents
        rows, sessions = later.document[later.fresh].to_numpy(), self.market.sessions
        end = sessions.date(min(day + self.settings.move.end.offset, len(sessions) - 1))
        dates = news.corpus.documents["published"].take(rows).to_pylist()
        return rows[np.array([date[:DATE_LENGTH] <= end for date in dates], dtype=bool)]

    def explain(self, ticker: str, dates: Iterable[str | Date]) -> Iterator[Explanation]:
        """Dates that are in order share the most work."""
        for (fit, stock), places in groupby((self._locate(ticker, date) for date in dates), itemgetter(0, 2)):
            for sample in self._samples(fit, [day for _, day, _ in places], stock):
                yield self._explanation(fit, stock, sample)

    def _explanation(self, fit: Fit, stock: int, sample: StockDay) -> Explanation:
        ticker, day = self.market.tickers[stock], sample.day
        found, move = sample.attributor.attribute(), self._moves[day, stock]
        unit = "document" if self.settings.method in TEXT_METHODS else "event"
        unit = "sentence" if self.settings.reads("sentences") else unit
        parts = event_parts(sample, found, unit)
        return Explanation(
            ticker=ticker,
            date=self.market.sessions.date(day),
            score=found.score,
            baseline=found.baseline,
            price=found.price,
            events=parts,
            paths=graph_paths(fit.graph, ticker, parts),
            residual=found.residual,
            move=float(move) if np.isfinite(move) else None,
            cutoff=fit.split.valid_until,
            in_sample=day < fit.scored_days(self.market)[0],
            notes=reading_notes(sample, ticker),
            move_name=self.settings.move_name,
        )

    def _locate(self, ticker: str, date: str | Date) -> tuple[Fit, int, int]:
        sessions, date = self.market.sessions, iso_date(date, "--date")
        stock, day = self.market.tickers.index(ticker), sessions.day_by(date)
        days = np.flatnonzero(self.market.listed(self.settings.move)[: self.market.last_day + 2, stock]).tolist()
        if not days or not sessions.date(days[0]) <= date <= sessions.date(days[-1]):
            covered = f"from {sessions.date(days[0])} to {sessions.date(days[-1])}" if days else "on no day"
            raise KgeventError(
                f"The model can score {ticker} {covered}, not on {date}. "
                "For later days, run `kgevent predict` with newer prices first."
            )
        if sessions.date(day) != date or day not in days:
            reason = f"{ticker} lacks the price before it" if sessions.date(day) == date else "it is not a trading day"
            later = sessions.date(next(other for other in days if other > day))
            raise KgeventError(f"There is no score for {date}: {reason}. Try --date {later}.")
        return next(fit for fit in self.scorer.fits if date <= (fit.split.scored_until or date)), day, stock
