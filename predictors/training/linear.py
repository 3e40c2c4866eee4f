"""Fits the linear path: past volatility first, then a ridge regression on the news for what is left."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_expit, softmax
from sklearn.linear_model import LogisticRegression

from kgevent.embedding.details import signals
from kgevent.embedding.encoder import Encoder
from kgevent.predictors.market.grid import Market
from kgevent.predictors.market.volatility import past_volatility
from kgevent.predictors.models.stacked import sides
from kgevent.predictors.samples.labels import Parts, Samples, sample_weights
from kgevent.predictors.samples.linear_path import LinearPath, leading
from kgevent.predictors.samples.news import StockNews
from kgevent.predictors.samples.vectors import Items
from kgevent.predictors.settings import TrainSettings

PENALTIES = (0.1, 0.3, 1, 3, 10, 30)  # in units of the inputs' mean variance; validation chooses
GAINS = (0.5, 0.75, 1, 1.5, 2.5)  # on the regression's weights; one step of Newton's method may fall short
DAY_BEFORE = 0.6  # the weight of its news for car3, which spans that day


def without_news(parts: Parts, market: Market, settings: TrainSettings) -> LinearPath:
    """The shares of the classes or, for the size of a move, a logistic regression on past volatility."""
    train = parts.train[parts.train.evaluated]
    if settings.predict != "size":
        counts = np.bincount(train.labels, sample_weights(train, parts, settings), settings.classes or 2)
        return LinearPath(np.log((counts + 1) / counts.sum()).tolist())
    found = past_volatility(market, settings.move, settings.abnormal)[train.days, train.tickers]
    usual = pd.DataFrame(found).mean().fillna(0).to_numpy()
    fit = LogisticRegression(max_iter=1000).fit(np.nan_to_num(found - usual), train.labels)
    bias = [0.0, float(fit.intercept_[0])]
    return LinearPath(
        bias, volatility_weights=np.vstack([fit.coef_, 0 * fit.coef_]).tolist(), usual_volatility=usual.tolist()
    )


def with_news(
    path: LinearPath,
    items: Items,
    news: StockNews,
    encoder: Encoder | None,
    parts: Parts,
    market: Market,
    settings: TrainSettings,
) -> tuple[LinearPath, Items]:
    """The path with weights for the news, unless none lowers the validation loss, and the items with their leans."""
    if items.frame.empty:
        return path, items
    seen, last_day = leading(items), parts.train.days.max()
    if not (encoder and encoder.details):
        types = news.corpus.events["type"].take(news.events.event[news.events.day <= last_day].to_numpy())
        path = replace(path, signals=signals.names(sorted(filter(None, types.unique().to_pylist()))))
    path = replace(path, by_age=[DAY_BEFORE, 1.0][-(settings.window or 1) :] if settings.move.is_event_study else [1.0])
    vectors, leans = path.vectors(news, seen, encoder, settings), path.volatility_leans(market, settings)
    train, valid = (part[part.evaluated] for part in (parts.train, parts.valid))
    centre = vectors[(seen.day <= last_day).to_numpy()].mean(axis=0) if seen.day.min() <= last_day else 0 * vectors[0]
    inputs = [_pooled(vectors, centre, seen, samples, path.by_age) for samples in (train, valid)]
    width = inputs[0].shape[1]
    if leans is not None:  # a wild yesterday says less once its news is known, so volatility is weighed again
        past = path.volatility(market, settings)
        inputs = [
            np.hstack([own, past[part.days, part.tickers]]) for own, part in zip(inputs, (train, valid), strict=True)
        ]
    side = np.array(sides(len(path.bias)))
    logits = [
        path.bias + np.outer(np.zeros(len(part)) if leans is None else leans[part.days, part.tickers, 0], side)
        for part in (train, valid)
    ]
    weights = [sample_weights(part, parts, settings) for part in (train, valid)]

    mean = np.average(inputs[0], axis=0, weights=weights[0])

    def loss(found: np.ndarray) -> float:
        probabilities = softmax(logits[1] + np.outer(inputs[1] @ found - mean @ found, side), axis=1)
        return -weights[1] @ np.log(probabilities[np.arange(len(valid)), valid.labels] + 1e-12)

    steps = _newton_steps(inputs[0], softmax(logits[0], axis=1), side, train.labels, weights[0])
    best = min([np.zeros(inputs[0].shape[1], np.float32), *(step * gain for step in steps for gain in GAINS)], key=loss)
    if not best.any():
        return path, items
    news_weights = [*best[: width - 1].tolist(), float(best[width - 1] - centre @ best[: width - 1])]
    path = replace(path, news_bias=(-mean @ best * side).tolist(), news_weights=news_weights)
    if leans is not None:
        path = replace(path, volatility_weights=[path.volatility_weights[0], best[width:].tolist()])
        volatility = past @ np.sum(path.volatility_weights, axis=0)
        path = _levelled(path, vectors, seen, parts.train[parts.train.labels >= 0], volatility)
    return path, path.leaning(items, vectors)


def _levelled(
    path: LinearPath, vectors: np.ndarray, seen: pd.DataFrame, samples: Samples, volatility: np.ndarray
) -> LinearPath:
    """Refit the bias, and the weight of having a document at all, with the quiet days: few of them move much."""
    weights = np.array(path.news_weights, dtype=np.float32)
    leans, counts = _pooled((vectors @ weights[:-1])[:, None], np.zeros(1), seen, samples, path.by_age).T
    bias = np.diff(path.blend(0, 1).bias)
    fixed = bias + volatility[samples.days, samples.tickers] + leans + counts * weights[-1]
    inputs, signs = np.column_stack([np.ones(len(samples)), counts]), 2 * samples.labels - 1
    level, presence = minimize(lambda found: -log_expit(signs * (fixed + inputs @ found)).mean(), np.zeros(2)).x
    news_weights = [*path.news_weights[:-1], path.news_weights[-1] + float(presence)]
    return replace(path, news_bias=np.add(path.news_bias, [0, level]).tolist(), news_weights=news_weights)


def _pooled(
    vectors: np.ndarray, centre: np.ndarray, seen: pd.DataFrame, samples: Samples, by_age: Sequence[float]
) -> np.ndarray:
    """Each sample's centred vectors, and then ones, added up as `Stacked` adds their leans."""
    shares = seen.groupby(["ticker", "day"]).day.transform("size").to_numpy() ** -0.5
    wanted = pd.MultiIndex.from_arrays([samples.days, samples.tickers])
    pooling = csr_array((len(samples), len(seen)), dtype=np.float32)
    for age, weight in enumerate(reversed(by_age)):
        rows = wanted.get_indexer(pd.MultiIndex.from_arrays([seen.day + age, seen.ticker]))
        kept = np.flatnonzero(rows >= 0)
        pooling += csr_array((weight * shares[kept], (rows[kept], kept)), pooling.shape, dtype=np.float32)
    counts = pooling.sum(axis=1)[:, None]
    return np.hstack([pooling @ vectors - counts * centre, counts])


def _newton_steps(
    inputs: np.ndarray, probabilities: np.ndarray, side: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> Iterator[np.ndarray]:
    """The first step of a penalised logistic regression from these probabilities, for each penalty.

    That is a weighted ridge regression, so one decomposition serves every penalty.
    """
    expected = probabilities @ side
    curvature = weights * (probabilities @ side**2 - expected**2)
    centred = inputs - np.average(inputs, axis=0, weights=curvature).astype(np.float32)
    gradient = centred.T @ (weights * (side[labels] - expected)).astype(np.float32)
    centred *= np.sqrt(curvature, dtype=np.float32)[:, None]
    values, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    for penalty in PENALTIES:
        yield (axes @ (gradient @ axes / (values + penalty * values.mean() + 1e-6))).astype(np.float32)
