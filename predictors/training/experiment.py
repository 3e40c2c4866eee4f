"""From news, prices and one split to a saved fit and its test predictions."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from kgevent.console import log
from kgevent.embedding.encoder import Encoder
from kgevent.errors import KgeventError
from kgevent.kb.companies import company_edges
from kgevent.kb.graph import Graph
from kgevent.predictors.evaluation.baselines import baseline_probabilities, linear_probabilities
from kgevent.predictors.evaluation.metrics import clearly_likelier
from kgevent.predictors.evaluation.summary import Outcome
from kgevent.predictors.market.grid import PRICE_FEATURES, Market
from kgevent.predictors.models.base import Shape
from kgevent.predictors.models.stacked import Stacked
from kgevent.predictors.samples.dataset import Dataset
from kgevent.predictors.samples.labels import Parts, build_samples
from kgevent.predictors.samples.linear_path import LinearPath
from kgevent.predictors.samples.news import Corpus, StockNews
from kgevent.predictors.samples.splits import Split
from kgevent.predictors.samples.stock_words import stock_names
from kgevent.predictors.scoring.fit import (
    Fit,
    Universe,
    build_dataset,
    listed_samples,
    new_inputs,
    price_inputs,
    probabilities,
    scaled_prices,
    stock_news,
)
from kgevent.predictors.settings import TrainSettings
from kgevent.predictors.training.linear import with_news, without_news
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

    def run(self, folder: Path, encoder: Encoder | None, fields: list[str] | None) -> Outcome:
        """`fields` are those of a document that were extracted."""
        market, settings, parts = self.market, self.settings, self.parts
        assert settings.window and settings.width and settings.classes
        inputs = new_inputs(settings, encoder, self.universe.names)
        inputs.state["fields"] = fields
        news = self.news.within(0, market.sessions.day_by(self.split.valid_until), self.priced)
        items = inputs.fit(news, self.train_day)
        path = plain = replace(without_news(parts, market, settings), fields=fields)
        if "no-news" not in settings.ablations:
            path, items = with_news(plain, items, news, encoder, parts, market, settings)
        linear = path
        if "no-linear-path" in settings.ablations:
            path, items = plain, replace(items, leans=None)
        early = build_dataset(items, settings, price_inputs(market, settings, self.universe, path))
        sizes = (items.matrix.shape[1], len(PRICE_FEATURES), settings.window, settings.width, settings.classes)
        shape = Shape(*sizes, settings.ablations, len(inputs.state.get("vocabulary", ())))
        networks, histories = [], []
        for seed in range(settings.seed, settings.seed + settings.seeds):
            network, history = train_network(shape, path, early, parts, settings, seed)
            networks.append(network)
            histories.append(history)
            best = min(epoch["valid"] for epoch in history)
            log.info(f"Seed {seed}: {len(history)} epochs, best validation loss {best:.4f}.")
        if settings.predict == "size" and not self._news_helps(networks, plain, early):
            log.info("The news does not clearly help on the validation days, so the model reads past volatility alone.")
            path, networks = plain, [Stacked(stacked.network, plain.blend(0, 0)) for stacked in networks]
        Fit.save(folder, self.split, self.universe, inputs, shape, path, networks, self.graph)
        fit = Fit(folder, settings)
        fit.inputs = inputs  # the encoder is loaded already
        return self._test(fit, linear, early, histories)

    def _validated(self, networks: list[Stacked], early: Dataset) -> np.ndarray:
        """The mean probabilities of the evaluated validation samples."""
        valid = self.parts.valid
        valid = valid[valid.evaluated] if early.edges is None else valid  # a graph needs whole days
        return probabilities(networks, early, valid.days, valid.tickers).mean(axis=0)[valid.evaluated]

    def _news_helps(self, networks: list[Stacked], plain: LinearPath, early: Dataset) -> bool:
        valid = self.parts.valid[self.parts.valid.evaluated]
        calm = linear_probabilities(plain.blend(0, 0), early, valid)
        return clearly_likelier(valid, self._validated(networks, early), calm, self.settings.move.days)

    def _test(self, fit: Fit, linear: LinearPath, early: Dataset, histories: list[list[dict]]) -> Outcome:
        """With the networks as they were saved, and by the same steps as `predict`."""
        market, settings, parts, encoder = self.market, self.settings, self.parts, fit.inputs.encoder
        first, last = fit.scored_days(market)
        news = self.news.within(first - fit.shape.window + 1, last)
        late = fit.dataset(news, market)
        days, tickers = listed_samples(market, settings, first, last)
        by_seed = probabilities(fit.networks, late, days, tickers)
        width = len(market.tickers)
        tested = np.searchsorted(days * width + tickers, parts.test.days * width + parts.test.tickers)
        is_size = settings.predict == "size"
        prices = linear.volatility(market, settings) if is_size else scaled_prices(market, settings, self.universe)
        baselines = baseline_probabilities(parts, self.news, prices, early, late, settings)
        if linear != fit.path:
            items = linear.read(late.items, news, encoder, settings)
            late = Dataset(items, late.prices, late.window, volatility=linear.volatility_leans(market, settings))
        baselines["linear"] = linear_probabilities(linear.blend(0, 1), late, parts.test[parts.test.evaluated])
        record = {
            "train_until": self.split.train_until,
            "valid_until": self.split.valid_until,
            "indexes": self.universe.indexes,
            "encoder_until": encoder.until if encoder else None,
            "train_samples": int(parts.train.evaluated.sum()),
            "valid_samples": int(parts.valid.evaluated.sum()),
            "class_cuts": parts.cuts,
            "losses": histories,
            "shares": [{"network": blend.share, "linear": blend.by_age[-1]} for blend in fit.blends],
        }
        return Outcome(
            fit.score_table(market, days, tickers, by_seed),
            parts.test,
            by_seed[:, tested],
            baselines,
            parts.valid[parts.valid.evaluated],
            self._validated(fit.networks, early),
            record,
            self.news.without_news(),
        )
