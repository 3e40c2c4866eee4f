"""Runs a stored model on the run's news as it is now: to score days, or to explain one."""

from datetime import date as Date
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from kgevent.errors import KgeventError
from kgevent.kb.graph import Graph
from kgevent.kb.linker import Linker
from kgevent.predictors.attribution import Attributor
from kgevent.predictors.explanation import Explanation, Sample, event_parts, graph_paths
from kgevent.predictors.fit import Fit, edge_positions, listed_samples
from kgevent.predictors.inputs import TEXT_METHODS
from kgevent.predictors.models import network_class
from kgevent.predictors.news import Corpus, StockNews
from kgevent.store.repeats import REPEAT_WINDOW
from kgevent.times import iso_date

if TYPE_CHECKING:
    from kgevent.predictors.predictor import Predictor

GRAPH_LAYERS = 2
_REPEAT_DAYS = int(REPEAT_WINDOW.astype(int)) + 2  # trading days of earlier news in which a repeat's first report lies


class Scorer:
    def __init__(self, predictor: "Predictor") -> None:
        self.predictor, self.settings, self.market = predictor, predictor.settings, predictor.market
        self.fits = [Fit(predictor.folder / f"fit-{number}", self.settings) for number in range(len(predictor.splits))]
        self.scored_news: dict[Fit, StockNews] = {}

    @cached_property
    def _linker(self) -> Linker | None:
        """The model's own, once the run has been linked with another graph."""
        return Linker(Graph.load(self.predictor.folder / "link-graph")) if self.predictor.relinked else None

    def _read_news(self, fit: Fit, first: int, last: int) -> StockNews:
        """All that the samples of these days read."""
        assert self.settings.window is not None
        start = first - self.settings.window + 1
        corpus = Corpus.read(
            self.predictor.run, self.market.sessions, self.settings.move, start - _REPEAT_DAYS, last, self._linker
        )
        return fit.news(corpus, self.market).within(start, last)

    def score_from(self, day: int) -> list[pd.DataFrame]:
        """Score the days from `day` on afresh, with the run's news as it is now."""
        tables = []
        for fit in self.fits:
            first, last = fit.scored_days(self.market)
            if max(first, day) <= last:
                dataset = fit.dataset(self._read_news(fit, max(first, day), last), self.market)
                days, tickers = listed_samples(self.market, self.settings, max(first, day), last)
                tables.append(fit.score_table(self.market, days, tickers, fit.probabilities(dataset, days, tickers)))
        return tables

    def warm(self) -> None:
        for fit in self.fits:
            news = self.scored_news[fit] = self._read_news(fit, *fit.scored_days(self.market))
            newest = news.events.day.max()
            fit.inputs.items(news.within(newest, newest))  # an encoder builds its indexes on first use
        if len(self.predictor.scores):
            self.explain(self.predictor.scores.ticker.iloc[-1], self.predictor.scores.date.iloc[-1])

    def sample(self, ticker: str | None, date: str | Date) -> Sample:
        """With the news and prices of every neighbour that can reach the stock through the graph."""
        assert self.settings.window is not None
        fit, day, stock = self._locate(ticker, date)
        stocks = np.array([stock])
        if "no-graph" not in self.settings.ablations:
            sources, targets = edge_positions(self.market, fit.universe)
            listed = self.market.listed(self.settings.move)[day]
            for _ in range(GRAPH_LAYERS + ("gcn" in self.settings.ablations)):  # convolution also counts degrees
                stocks = np.union1d(stocks, sources[np.isin(targets, stocks) & listed[sources]])
        cached = fit in self.scored_news and day >= fit.scored_days(self.market)[0]
        news = self.scored_news[fit] if cached else self._read_news(fit, day, day)
        news = news.within(day - self.settings.window + 1, day, stocks)
        dataset = fit.dataset(news, self.market)
        batch = dataset.batch(np.full(len(stocks), day), stocks)
        items = dataset.items.frame.iloc[batch.items.numpy()]
        attributor = Attributor(fit.networks, batch, int(np.searchsorted(stocks, stock)))
        return Sample(attributor, items.assign(own=items.ticker == stock), news, day)

    def explain(self, ticker: str | None, date: str | Date) -> Explanation:
        fit, day, stock = self._locate(ticker, date)
        sample = self.sample(ticker, date)
        found, move, name = sample.attributor.attribute(), self.predictor.moves[day, stock], self.market.tickers[stock]
        unit = "document" if self.settings.method in TEXT_METHODS else "event"
        unit = "sentence" if network_class(self.settings.model).READS_SENTENCES else unit
        parts = event_parts(sample, found, unit)
        return Explanation(
            ticker=name,
            date=self.market.sessions.date(day),
            score=found.score,
            baseline=found.baseline,
            price=found.price,
            events=parts,
            paths=graph_paths(fit.graph, name, parts),
            residual=found.residual,
            move=float(move) if np.isfinite(move) else None,
            cutoff=fit.split.valid_until,
            in_sample=day < fit.scored_days(self.market)[0],
        )

    def _locate(self, ticker: str | None, date: str | Date) -> tuple[Fit, int, int]:
        ticker, sessions, date = self.predictor.known_ticker(ticker), self.market.sessions, iso_date(date, "--date")
        stock, day = self.market.tickers.index(ticker), sessions.day_by(date)
        days = np.flatnonzero(self.market.listed(self.settings.move)[: self.market.last_day + 2, stock])
        if not len(days) or not sessions.date(days[0]) <= date <= sessions.date(days[-1]):
            covered = f"from {sessions.date(days[0])} to {sessions.date(days[-1])}" if len(days) else "on no day"
            raise KgeventError(
                f"The model {self.predictor.name} can score {ticker} {covered}, not on {date}. "
                "For later days, run `kgevent predict` with newer prices first."
            )
        if sessions.date(day) != date or day not in days:
            reason = f"{ticker} lacks the price before it" if sessions.date(day) == date else "it is not a trading day"
            raise KgeventError(
                f"There is no score for {date}: {reason}. Try --date {sessions.date(days[days > day][0])}."
            )
        return next(fit for fit in self.fits if date <= (fit.split.scored_until or date)), day, stock
