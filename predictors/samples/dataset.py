"""Batches for any (day, ticker), gathered by index when they are needed."""

import numpy as np
import torch

from kgevent.predictors.models.base import spread
from kgevent.predictors.models.batch import Batch
from kgevent.predictors.samples.articles import name_code
from kgevent.predictors.samples.vectors import Items


class Dataset:
    """`prices` is (days, tickers, features), already scaled. `edges` is (2, E) between tickers, for a graph model.

    `volatility` is (days, tickers, 2): the linear path's leans.
    """

    def __init__(
        self,
        items: Items,
        prices: np.ndarray,
        window: int,
        edges: np.ndarray | None = None,
        volatility: np.ndarray | None = None,
    ) -> None:
        self.items, self.prices, self.window, self.edges, self.volatility = items, prices, window, edges, volatility
        self._columns = {name: items.frame[name].to_numpy() for name in ("row", "role", "document")}
        self._keys = self._key(items.frame.day.to_numpy(), items.frame.ticker.to_numpy())
        if items.sentences:
            self._columns["in_abstract"] = items.frame.in_abstract.to_numpy()

    def _key(self, days: np.ndarray, tickers: np.ndarray) -> np.ndarray:
        return tickers * (len(self.prices) + self.window) + days + self.window

    def batch(self, days: np.ndarray, tickers: np.ndarray) -> Batch:
        steps = days[:, None] + np.arange(1 - self.window, 1)
        keys, windows = np.unique(self._key(steps, tickers[:, None]), return_inverse=True)
        starts = np.searchsorted(self._keys, keys)
        cells, places = spread(torch.from_numpy(np.searchsorted(self._keys, keys, side="right") - starts))
        items = starts[cells.numpy()] + places.numpy()
        prices = self.prices[np.maximum(steps, 0), tickers[:, None]] * (steps >= 0)[:, :, None]
        parts = {"rows": torch.from_numpy(self._columns["row"][items])}
        if self.items.sentences:
            parts = self._sentences(items)
        if self.items.leans is not None:
            parts["leans"] = torch.from_numpy(self.items.leans[items])
        if self.volatility is not None:
            parts["volatility"] = torch.from_numpy(self.volatility[days, tickers])
        if self.edges is not None:
            parts["edges"] = self._edges_among(self.edges, days, tickers)
        return Batch(
            matrix=self.items.matrix,
            roles=torch.from_numpy(self._columns["role"][items]),
            cells=cells,
            gates=torch.ones(len(items)),
            items=torch.from_numpy(items),
            cell_count=len(keys),
            windows=torch.from_numpy(windows.reshape(steps.shape)),
            prices=torch.from_numpy(prices),
            **parts,
        )

    def _edges_among(self, edges: np.ndarray, days: np.ndarray, tickers: np.ndarray) -> torch.Tensor:
        distinct, rows = np.unique(days, return_inverse=True)
        samples = np.full((len(distinct), self.prices.shape[1]), -1)
        samples[rows, tickers] = np.arange(len(days))
        ends = samples[:, edges].transpose(1, 0, 2).reshape(2, -1)
        return torch.from_numpy(ends[:, (ends >= 0).all(axis=0)])

    def _sentences(self, items: np.ndarray) -> dict[str, torch.Tensor]:
        sentences, size = self.items.sentences, len(self.items.matrix)
        assert sentences is not None
        rows, documents = self._columns["row"][items], self._columns["document"][items]
        tickers = self._keys[items] // (len(self.prices) + self.window)
        starts, ends = sentences.starts[rows, None], sentences.starts[rows + 1, None]
        places = starts + np.arange((ends - starts).max(initial=1))
        tokens = sentences.tokens[np.minimum(places, ends - 1)].astype(np.int64) * (places < ends)
        names = np.isin(name_code(tickers[:, None], tokens, 0, size), sentences.names)
        pairs = np.isin(name_code(tickers[:, None], tokens[:, :-1], tokens[:, 1:], size), sentences.names)
        pairs &= tokens[:, 1:] > 0
        names[:, :-1] |= pairs
        names[:, 1:] |= pairs
        articles = np.cumsum((np.diff(documents, prepend=-1) != 0) | (np.diff(tickers, prepend=-1) != 0)) - 1
        arrays = {
            "rows": tokens,
            "names": names,
            "articles": articles,
            "in_abstract": self._columns["in_abstract"][items],
        }
        return {name: torch.from_numpy(values) for name, values in arrays.items()} | {"firms": sentences.firms[tickers]}
