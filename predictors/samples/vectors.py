"""A stock's events or documents as rows of one matrix, scaled as the training period was."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import torch

from kgevent.embedding.encoder import Encoder
from kgevent.predictors.samples.documents import news_vectors
from kgevent.predictors.samples.news import StockNews

TEXT_METHODS = ("text", "sentences")  # a vector for each document: the mean of its words, or a sentence encoder's


@dataclass(frozen=True)
class Sentences:
    """Sentences as runs of word ids, which are rows of the matrix."""

    tokens: np.ndarray
    starts: np.ndarray  # one more than there are sentences
    names: np.ndarray  # sorted codes of (ticker, word, next word or 0)
    firms: torch.Tensor  # (tickers, dim)


@dataclass(frozen=True)
class Items:
    """`frame` has a line for each item that a stock sees, sorted by ticker, day and time. Its `row` is the item's row
    in `matrix`, or its number among the `sentences`."""

    frame: pd.DataFrame
    matrix: torch.Tensor
    sentences: Sentences | None = None
    leans: np.ndarray | None = None  # as in `Batch`


def latest(frame: pd.DataFrame, limit: int | None) -> pd.DataFrame:
    """Without repeats, and with at most `limit` lines for each stock and day."""
    frame = frame[~frame.repeat]
    return (frame if limit is None else frame.groupby(["ticker", "day"]).tail(limit)).reset_index(drop=True)


@dataclass
class VectorInputs:
    """`state` is what `fit` learns: each dimension's mean and scale.

    If it has "fields", a document that gave no event is an item too, and is read from those.
    """

    method: str
    encoder: Encoder | None
    limit: int | None
    state: dict[str, Any] = field(default_factory=dict)

    def fit(self, news: StockNews, last_training_day: int) -> Items:
        frame, vectors = self._encode(news)
        training = vectors[: frame.row[frame.day <= last_training_day].nunique()]
        sample = training[:: len(training) // 50_000 + 1] if len(training) else np.zeros((1, vectors.shape[1]))
        spread = sample.std(axis=0)
        # The floor keeps a dimension that hardly varies from being blown up.
        scale = np.maximum(spread, np.sqrt(np.mean(spread**2)) or 1.0)
        self.state |= {"mean": sample.mean(axis=0).tolist(), "scale": scale.tolist()}
        return self._scaled(frame, vectors)

    def items(self, news: StockNews) -> Items:
        return self._scaled(*self._encode(news))

    def _encode(self, news: StockNews) -> tuple[pd.DataFrame, np.ndarray]:
        """The items, and a vector for each distinct one, in order of days."""
        by_document = self.method in TEXT_METHODS
        frame = news.documents if by_document else news.events
        if not by_document and "fields" in self.state:
            frame = pd.concat([frame, news.documents[news.documents.event < 0][frame.columns]])
            frame = frame.sort_values(["ticker", "day", "document", "event"])
        frame = latest(frame, self.limit)
        keys = frame[["day", "document"]].assign(event=-1 if by_document else frame.event)
        distinct = keys.drop_duplicates().sort_values(["day", "document", "event"])
        frame["row"] = keys.groupby(["day", "document", "event"]).ngroup()
        return frame, self._vectors(news, distinct)

    def _vectors(self, news: StockNews, items: pd.DataFrame) -> np.ndarray:
        if self.encoder is None:
            from kgevent.embedding.sentences import encode_sentences

            return encode_sentences(news.corpus.texts(items.document.to_numpy()))
        if self.method == "text":
            return self.encoder.encode_texts(news.corpus.texts(items.document.to_numpy()))
        events = items.event.to_numpy()
        vectors, texts = np.empty((len(items), self.encoder.dim), dtype=np.float32), np.flatnonzero(events < 0)
        vectors[events >= 0] = self.encoder.encode(news.corpus.events.take(events[events >= 0]))
        for rows, found in news_vectors(news, items.iloc[texts], self.encoder, self.state.get("fields"), focused=False):
            vectors[texts[rows]] = found
        return vectors

    def _scaled(self, frame: pd.DataFrame, vectors: np.ndarray) -> Items:
        vectors -= np.array(self.state["mean"], dtype=np.float32)
        vectors /= np.array(self.state["scale"], dtype=np.float32)
        return Items(frame, torch.from_numpy(vectors))
