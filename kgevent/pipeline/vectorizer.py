"""Event vectors as a step of a scikit-learn pipeline."""

from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from kgevent.embedding.encoder import Encoder
from kgevent.embedding.export import vector_columns
from kgevent.pipeline.embed import load
from kgevent.pipeline.extract import as_items
from kgevent.store.run import DEFAULT_RUN


class EventVectorizer(TransformerMixin, BaseEstimator):
    """Turn events, (actor, action, object) rows or headlines into float32 (n, dim), in scikit-learn.

    A text gets the vector of `encode_news`, and so does a row of two columns: a text, and the company that it is about.
    `fit` only loads the encoder, so fit that with `until` before the dates that you test on.

    Args:
        encoder: An `Encoder`, a run folder, or the folder of an exported encoder.
        method: The name of the vectors. The default is the run's only encoder, or else ntn.

    >>> make_pipeline(kgevent.EventVectorizer("kgevent-run"), LogisticRegression()).fit(headlines, labels)
    """

    def __init__(self, encoder: str | Path | Encoder = DEFAULT_RUN, method: str | None = None) -> None:
        self.encoder, self.method = encoder, method

    def fit(self, X: Any = None, y: Any = None) -> "EventVectorizer":
        self.encoder_ = self.encoder if isinstance(self.encoder, Encoder) else load(self.encoder, self.method)
        return self

    def transform(self, X: Any) -> np.ndarray:
        encoder = self._encoder()
        if getattr(X, "ndim", 0) == 2 and X.shape[1] == 1:  # one column, as ColumnTransformer passes it
            X = np.asarray(X).ravel()
        if getattr(X, "ndim", 0) == 2 and X.shape[1] == 2 and "actor" not in getattr(X, "columns", ()):
            return encoder.encode_news(*np.asarray(X, dtype=object).T)
        X = as_items(X)
        rows = X if getattr(X, "ndim", 0) == 2 or hasattr(X, "schema") else list(X)
        if not isinstance(rows, list) or not any(isinstance(row, str) for row in rows):
            return encoder.encode(rows)
        is_text = np.array([isinstance(row, str) or row is None or pd.isna(row) is True for row in rows])
        vectors = np.empty((len(rows), encoder.dim), dtype=np.float32)
        vectors[is_text] = encoder.encode_news(list(compress(rows, is_text)))
        vectors[~is_text] = encoder.encode(list(compress(rows, ~is_text)))
        return vectors

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(vector_columns(self._encoder().dim), dtype=object)

    def _encoder(self) -> Encoder:
        return self.encoder_ if hasattr(self, "encoder_") else self.fit().encoder_
