"""All that one training learned, up to one cut-off. It never changes once saved."""

from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import nn

from kgevent.embedding.encoder import Encoder, load_encoder
from kgevent.kb.graph import Graph
from kgevent.predictors.market.grid import Market
from kgevent.predictors.models import MODELS
from kgevent.predictors.models.base import Shape
from kgevent.predictors.models.stacked import Blend, Stacked
from kgevent.predictors.samples.articles import WordInputs
from kgevent.predictors.samples.dataset import Dataset
from kgevent.predictors.samples.linear_path import LinearPath
from kgevent.predictors.samples.news import Corpus, StockNews
from kgevent.predictors.samples.splits import Split
from kgevent.predictors.samples.stock_words import Names
from kgevent.predictors.samples.vectors import Items, VectorInputs
from kgevent.predictors.settings import TrainSettings
from kgevent.store import files

PRICE_LIMIT = 5  # standard deviations; beyond it lie crashes, and splits that nobody adjusted for


@dataclass(frozen=True)
class Universe:
    """What the training period taught about the tickers. One that is listed later is scored without it."""

    indexes: list[str]  # the tickers that read all news
    names: Names
    edges: list[list[str]]
    price_scale: list[float]


class Fit:
    """A folder with the networks of every seed, their encoder, their graph and their scalers."""

    def __init__(self, folder: Path, settings: TrainSettings) -> None:
        self.folder, self.settings = folder, settings
        self._price_inputs = lru_cache(1)(self._read_prices)  # each explanation asks for them again
        self._stored = files.read_json(folder / "fit.json")
        with files.reading(folder / "fit.json"):
            self.split, self.universe = Split(**self._stored["split"]), Universe(**self._stored["universe"])
            self.shape = Shape(**self._stored["shape"])
            # The first release's fits are networks alone.
            self.path = LinearPath(**self._stored.get("linear_path", {"bias": [0.0] * self.shape.classes}))
            blends = self._stored.get("blends", [self.path.blend(1, 0)._asdict()] * settings.seeds)
            self.blends = [Blend(**blend) for blend in blends]

    @staticmethod
    def save(
        folder: Path,
        split: Split,
        universe: Universe,
        inputs: VectorInputs | WordInputs,
        shape: Shape,
        path: LinearPath,
        networks: list[Stacked],
        graph: Graph,
    ) -> None:
        parts = {"split": asdict(split), "universe": asdict(universe), "shape": asdict(shape), "inputs": inputs.state}
        blends = [stacked.blend._asdict() for stacked in networks]
        files.write_json(folder / "fit.json", parts | {"linear_path": asdict(path), "blends": blends})
        weights = nn.ModuleList(stacked.network for stacked in networks).state_dict()
        files.write_tensors(folder / "weights.safetensors", weights)
        graph.save(folder / "graph")
        if inputs.encoder:
            inputs.encoder.save(folder / "encoder")

    @cached_property
    def networks(self) -> list[Stacked]:
        networks = [MODELS[self.settings.model](self.shape) for _ in range(self.settings.seeds)]
        with files.reading(self.folder / "weights.safetensors"):
            nn.ModuleList(networks).eval().load_state_dict(
                files.read_tensors(self.folder / "weights.safetensors", "pt")
            )
        return [Stacked(*pair).requires_grad_(False) for pair in zip(networks, self.blends, strict=True)]

    @cached_property
    def inputs(self) -> VectorInputs | WordInputs:
        encoder = None if self.settings.method == "sentences" else load_encoder(self.folder / "encoder")
        inputs = new_inputs(self.settings, encoder, self.universe.names)
        inputs.state = self._stored["inputs"]
        return inputs

    @cached_property
    def graph(self) -> Graph:
        return Graph.load(self.folder / "graph")

    def news(self, corpus: Corpus, market: Market) -> StockNews:
        return stock_news(corpus, market, self.universe)

    def dataset(self, news: StockNews, market: Market) -> Dataset:
        items = self.path.read(self.inputs.items(news), news, self.inputs.encoder, self.settings)
        return build_dataset(items, self.settings, self._price_inputs(market))

    def _read_prices(self, market: Market) -> "PriceInputs":
        return price_inputs(market, self.settings, self.universe, self.path)

    def scored_days(self, market: Market) -> tuple[int, int]:
        """The first and the last: at most the trading day after the last price."""
        last = min(market.last_day + 1, len(market.sessions) - 1)
        if self.split.scored_until:
            last = min(last, market.sessions.day_by(self.split.scored_until))
        return market.sessions.day_by(self.split.valid_until) + 1, last

    def score_table(self, market: Market, days: np.ndarray, tickers: np.ndarray, by_seed: np.ndarray) -> pd.DataFrame:
        mean = by_seed.mean(axis=0, dtype=np.float64)
        columns = {
            "date": market.sessions.dates[days].astype("datetime64[ns]"),
            "ticker": pd.array(np.array(market.tickers, dtype=object)[tickers], dtype=str),
            "score": mean[:, -1] - mean[:, 0],
            "cutoff": np.full(len(days), self.split.valid_until, dtype="datetime64[ns]"),
        }
        return pd.DataFrame(columns)


@torch.no_grad()
def probabilities(networks: list[Stacked], dataset: Dataset, days: np.ndarray, tickers: np.ndarray) -> np.ndarray:
    """(networks, samples, classes) for samples sorted by day. Each day is a batch, so no other day touches it."""
    if not len(days):
        return np.zeros((len(networks), 0, len(networks[0].blend.bias)), dtype=np.float32)
    results = []
    for rows in np.split(np.arange(len(days)), np.flatnonzero(np.diff(days)) + 1):
        batch = dataset.batch(days[rows], tickers[rows])
        results.append(torch.stack([network(batch).logits.softmax(dim=1) for network in networks]).numpy())
    return np.concatenate(results, axis=1)


def new_inputs(settings: TrainSettings, encoder: Encoder | None, names: Names) -> VectorInputs | WordInputs:
    assert settings.method is not None
    if settings.reads("sentences"):
        assert encoder is not None
        return WordInputs(encoder, settings.max_news, names)
    return VectorInputs(settings.method, encoder, settings.max_news)


def stock_news(corpus: Corpus, market: Market, universe: Universe) -> StockNews:
    indexes = {*universe.indexes, *(ticker for ticker in market.tickers if ticker.startswith("^"))}
    return StockNews.of(corpus, market.tickers, indexes)


def listed_samples(market: Market, settings: TrainSettings, first: int, last: int) -> tuple[np.ndarray, np.ndarray]:
    """The days and tickers that get a score."""
    days, tickers = np.nonzero(market.listed(settings.move)[first : last + 1])
    return days + first, tickers


def scaled_prices(market: Market, settings: TrainSettings, universe: Universe) -> np.ndarray:
    prices = market.features(settings.move) / np.array(universe.price_scale, dtype=np.float32)
    return np.nan_to_num(prices).clip(-PRICE_LIMIT, PRICE_LIMIT)


def edge_positions(market: Market, universe: Universe) -> np.ndarray:
    pairs = pd.Index(market.tickers).get_indexer([ticker for edge in universe.edges for ticker in edge])
    return pairs.astype(np.int64).reshape(-1, 2).T


class PriceInputs(NamedTuple):
    """What a network reads besides the news."""

    prices: np.ndarray
    edges: np.ndarray | None
    volatility: np.ndarray | None


def price_inputs(market: Market, settings: TrainSettings, universe: Universe, path: LinearPath) -> PriceInputs:
    prices = scaled_prices(market, settings, universe) * settings.reads_prices
    edges = edge_positions(market, universe) if settings.reads("graph") else None
    return PriceInputs(prices, edges, path.volatility_leans(market, settings))


def build_dataset(items: Items, settings: TrainSettings, inputs: PriceInputs) -> Dataset:
    assert settings.window is not None
    if "no-news" in settings.ablations:
        items = Items(items.frame[:0], items.matrix)
    return Dataset(items, inputs.prices, settings.window, inputs.edges, inputs.volatility)
