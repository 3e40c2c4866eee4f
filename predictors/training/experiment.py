"""From news, prices and one split to a saved fit and its test predictions."""

from pathlib import Path

import numpy as np
import pandas as pd

from kgevent.console import log
from kgevent.embedding.encoder import Encoder
from kgevent.errors import KgeventError
from kgevent.kb.companies import company_edges
from kgevent.kb.graph import Graph
from kgevent.predictors.evaluation.baselines import baseline_probabilities
from kgevent.predictors.evaluation.summary import Outcome
from kgevent.predictors.market.grid import PRICE_FEATURES, Market
from kgevent.predictors.models.base import Shape
from kgevent.predictors.samples.dataset import Dataset
from kgevent.predictors.samples.labels import Parts, build_samples
from kgevent.predictors.samples.news import Corpus, StockNews
from kgevent.predictors.samples.splits import Split
from kgevent.predictors.samples.stock_words import stock_names
from kgevent.predictors.scoring.fit import (
    Fit,
    Universe,
    build_dataset,
    listed_samples,
    new_inputs,
    scaled_prices,
    stock_news,
)
from kgevent.predictors.settings import TrainSettings
from kgevent.predictors.training.loop import train_network


class Experiment:
    """Works out the samples first, so that a mistake shows before any encoder is fitted."""

    def __init__(self, corpus: Corpus, market: Market, graph: Graph, settings: TrainSettings, split: Split) -> None:
        self.market, self.graph, self.settings, self.split = market, graph, settings, split
        self.train_day = market.sessions.day_by(split.train_until)
        self.priced = np.flatnonzero(market.priced_by(self.train_day))
        self.universe = self._learn_universe(corpus)
        self.news: StockNews = stock_news(corpus, market, self.universe)
        whole_days = settings.reads("graph")
        self.parts: Parts = build_samples(market, self.news, settings, split, whole_days)

    def _learn_universe(self, corpus: Corpus) -> Universe:
        tickers = [self.market.tickers[number] for number in self.priced]
        pairs = corpus.coverage(tickers)
        pairs = pairs[pairs.day <= self.train_day]
        indexes = [ticker for ticker in tickers if self.settings.all_news or ticker.startswith("^")]
        if pairs.empty and not indexes:
            if len(tickers) != 1:
                raise KgeventError(
                    f"No news up to {self.split.train_until} names a priced ticker ({', '.join(tickers[:5])}). "
                    "Give the records `tickers`, or run `kgevent link --kb companies.csv` with the columns "
                    "ticker,name. If these are indexes, give --all-news."
                )
            log.info(f"No news names {tickers[0]}, so it reads all news, as an index. If it is a stock, give --ticker.")
            indexes = tickers
        edges = company_edges(self.graph, tickers).T.tolist() if self.settings.reads("graph") else []
        named_edges = [[tickers[end] for end in edge] for edge in edges]
        return Universe(indexes, stock_names(self.graph, tickers), named_edges, self._price_scale())

    def _price_scale(self) -> list[float]:
        """A standard deviation, estimated from absolute values so that an unadjusted split hardly sways it."""
        features = self.market.features(self.settings.move)[: self.train_day + 1, self.priced]
        sizes = pd.DataFrame(features.reshape(-1, len(PRICE_FEATURES))).abs().mean()
        return (np.sqrt(np.pi / 2) * sizes).replace(0, np.nan).fillna(1.0).tolist()

    def run(self, folder: Path, encoder: Encoder | None) -> Outcome:
        market, settings, parts = self.market, self.settings, self.parts
        assert settings.window and settings.width and settings.classes
        inputs = new_inputs(settings, encoder, self.universe.names)
        valid_day = market.sessions.day_by(self.split.valid_until)
        items = inputs.fit(self.news.within(0, valid_day, self.priced), self.train_day)
        if items.frame.empty:
            raise KgeventError(
                f"The stocks' news up to {self.split.valid_until} gave no events. See `kgevent status`, or use "
                "--method text, which reads whole documents."
            )
        early = build_dataset(items, market, settings, self.universe)
        sizes = (items.matrix.shape[1], len(PRICE_FEATURES), settings.window, settings.width, settings.classes)
        shape = Shape(*sizes, settings.ablations, len(inputs.state.get("vocabulary", ())))
        networks, histories = [], []
        for seed in range(settings.seed, settings.seed + settings.seeds):
            network, history = train_network(shape, early, parts, settings, seed)
            networks.append(network)
            histories.append(history)
            best = min(epoch["valid"] for epoch in history)
            log.info(f"Seed {seed}: {len(history)} epochs, best validation loss {best:.4f}.")
        Fit.save(folder, self.split, self.universe, inputs, shape, networks, self.graph)
        fit = Fit(folder, settings)
        fit.inputs = inputs  # the encoder is loaded already
        return self._test(fit, early, histories)

    def _test(self, fit: Fit, early: Dataset, histories: list[list[dict]]) -> Outcome:
        """With the networks as they were saved, and by the same steps as `predict`."""
        market, settings, parts, encoder = self.market, self.settings, self.parts, fit.inputs.encoder
        first, last = fit.scored_days(market)
        late = fit.dataset(self.news.within(first - fit.shape.window + 1, last), market)
        days, tickers = listed_samples(market, settings, first, last)
        by_seed = fit.probabilities(late, days, tickers)
        width = len(market.tickers)
        tested = np.searchsorted(days * width + tickers, parts.test.days * width + parts.test.tickers)
        valid = parts.valid[parts.valid.evaluated] if early.edges is None else parts.valid  # a graph needs whole days
        prices = scaled_prices(market, settings, self.universe)
        record = {
            "train_until": self.split.train_until,
            "valid_until": self.split.valid_until,
            "indexes": self.universe.indexes,
            "encoder_until": encoder.until if encoder else None,
            "train_samples": int(parts.train.evaluated.sum()),
            "valid_samples": int(parts.valid.evaluated.sum()),
            "class_cuts": parts.cuts,
            "losses": histories,
        }
        return Outcome(
            fit.score_table(market, days, tickers, by_seed),
            parts.test,
            by_seed[:, tested],
            baseline_probabilities(parts, self.news, prices, early, late, settings),
            valid[valid.evaluated],
            fit.probabilities(early, valid.days, valid.tickers).mean(axis=0)[valid.evaluated],
            record,
            self.news.without_news(),
        )
