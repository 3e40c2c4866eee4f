"""What the linear path makes of each document and of a stock's past volatility."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from kgevent.embedding.details.signals import Signals
from kgevent.embedding.encoder import Encoder
from kgevent.predictors.market.grid import Market
from kgevent.predictors.market.volatility import past_volatility
from kgevent.predictors.models.stacked import Blend
from kgevent.predictors.samples.documents import news_vectors
from kgevent.predictors.samples.news import StockNews
from kgevent.predictors.samples.vectors import Items
from kgevent.predictors.settings import TrainSettings


@dataclass(frozen=True)
class LinearPath:
    """A linear model beside the network. With no weights it adds only `bias`."""

    bias: list[float]  # of each class
    news_bias: list[float] = field(default_factory=list)  # what reading the news adds to it
    by_age: list[float] = field(default_factory=lambda: [1.0])  # of the newest days' news, oldest first
    news_weights: list[float] = field(default_factory=list)  # of a document's vector, then of the document itself
    signals: list[str] = field(default_factory=list)  # the columns of types and effects, if the encoder has none
    fields: list[str] | None = None  # of a document, those that were extracted
    volatility_weights: list[list[float]] = field(default_factory=list)  # alone, and what reading the news adds
    usual_volatility: list[float] = field(default_factory=list)

    def blend(self, network_share: float, news_share: float) -> Blend:
        bias = np.add(self.bias, news_share * np.array(self.news_bias or 0.0))
        return Blend(network_share, bias.tolist(), [news_share * weight for weight in self.by_age])

    def vectors(
        self, news: StockNews, seen: pd.DataFrame, encoder: Encoder | None, settings: TrainSettings
    ) -> np.ndarray:
        """Of each document in `seen`, as news about its stock."""
        signals = Signals(self.signals, len(self.signals)) if self.signals else None
        focused = {"no-roles", "no-target"}.isdisjoint(settings.ablations)
        vectors = np.empty((len(seen), (encoder.dim if encoder else 0) + len(self.signals)), dtype=np.float32)
        for rows, found in news_vectors(news, seen, encoder, self.fields, focused=focused, signals=signals):
            vectors[rows] = found
        return vectors

    def leaning(self, items: Items, vectors: np.ndarray) -> Items:
        """The items with their `leans`. `vectors` are those of `leading(items)`."""
        weights, rows = np.array(self.news_weights, dtype=np.float32), leading(items).index.to_numpy()
        leans = np.zeros((len(items.frame), 2), dtype=np.float32)
        # A matrix product would round each row differently with the number of rows.
        leans[rows, 0], leans[rows, 1] = np.einsum("ij,j->i", vectors, weights[:-1]) + weights[-1], 1
        return replace(items, leans=leans)

    def read(self, items: Items, news: StockNews, encoder: Encoder | None, settings: TrainSettings) -> Items:
        if not self.news_weights:
            return items
        return self.leaning(items, self.vectors(news, leading(items), encoder, settings))

    def volatility(self, market: Market, settings: TrainSettings) -> np.ndarray:
        """(days, tickers, features), less what was usual in training."""
        found = past_volatility(market, settings.move, settings.abnormal)
        return np.nan_to_num(found - np.array(self.usual_volatility, dtype=np.float32))

    def volatility_leans(self, market: Market, settings: TrainSettings) -> np.ndarray | None:
        """(days, tickers, 2)"""
        if not self.volatility_weights:
            return None
        weights = np.array(self.volatility_weights, dtype=np.float32)
        return np.einsum("dtf,wf->dtw", self.volatility(market, settings), weights)


def leading(items: Items) -> pd.DataFrame:
    """For each stock and document, the item that carries the document's lean: the first that names the stock best."""
    return items.frame.sort_values("role", kind="stable").drop_duplicates(["ticker", "document"]).sort_index()
