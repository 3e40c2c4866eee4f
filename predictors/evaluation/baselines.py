"""Simple models on the same samples. A network that doesn't beat them has learned nothing that needs events."""

import warnings
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from kgevent.predictors.models.stacked import Blend, linear_logits
from kgevent.predictors.samples.dataset import Dataset
from kgevent.predictors.samples.labels import Parts, Samples
from kgevent.predictors.samples.news import StockNews
from kgevent.predictors.settings import TrainSettings

PRICE_DAYS = 5
DAILY_MEAN_DAYS, DAILY_MEAN_DIM = 10, 128
UNSHRUNK = 3  # a factor on the volatility beside words, so that the penalty hardly touches it
STRENGTHS = (0.03, 0.3, 3.0)  # of logistic regression's C; validation chooses


def baseline_probabilities(
    parts: Parts, news: StockNews, prices: np.ndarray, early: Dataset, late: Dataset, settings: TrainSettings
) -> dict[str, np.ndarray]:
    """Each baseline's (samples, classes) for the evaluated test samples. `late` holds the test's inputs.

    For the size of a move, `prices` is past volatility, and TF-IDF reads that too.
    """
    train, valid, test = (part[part.evaluated] for part in (parts.train, parts.valid, parts.test))
    classes = len(parts.cuts) + 1
    majority = np.tile(np.bincount(train.labels, minlength=classes) / len(train), (len(test), 1))
    is_size = settings.predict == "size"
    names = ("volatility" if is_size else "prices", "tfidf")
    if not len(test):
        return dict.fromkeys(("majority", *names, *settings.baselines), majority)
    recent = [_recent_prices(prices, part, 1 if is_size else PRICE_DAYS) for part in (train, valid, test)]
    words = _tfidf(news, [train, valid, test])
    if is_size:
        words = [sparse.hstack([own * UNSHRUNK, text], format="csr") for own, text in zip(recent, words, strict=True)]
    results = {"majority": majority}
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for name, features in zip(names, (recent, words), strict=True):
            # Weights on the samples do what C does, whose name scikit-learn is changing.
            fits = [LogisticRegression().fit(features[0], train.labels, np.full(len(train), C)) for C in STRENGTHS]
            best = max(fits, key=lambda fit: _log_likelihood(_probabilities(fit, features[1], classes), valid))
            results[name] = _probabilities(best, features[2], classes)
        for name in settings.baselines:
            if name == "forest":
                model = RandomForestClassifier(200, min_samples_leaf=5, random_state=settings.seed)
            else:
                model = MLPClassifier((256, 128, 64), alpha=0.01, max_iter=20, random_state=settings.seed)
            model.fit(_daily_means(early, train), train.labels)
            results[name] = _probabilities(model, _daily_means(late, test), classes)
    return results


def linear_probabilities(blend: Blend, dataset: Dataset, samples: Samples) -> np.ndarray:
    """Of the linear path with no network on it."""
    batches = (dataset.batch(samples.days[rows], samples.tickers[rows]) for rows in _chunks(samples))
    return torch.cat([linear_logits(batch, blend.bias, blend.by_age) for batch in batches]).softmax(dim=1).numpy()


def _chunks(samples: Samples) -> list[np.ndarray]:
    return np.array_split(np.arange(len(samples)), len(samples) // 512 + 1)


def _probabilities(model: Any, features: Any, classes: int) -> np.ndarray:
    probabilities = np.zeros((features.shape[0], classes))
    probabilities[:, model.classes_] = model.predict_proba(features)
    return probabilities


def _log_likelihood(probabilities: np.ndarray, samples: Samples) -> float:
    return np.log(probabilities[np.arange(len(samples)), samples.labels] + 1e-9).mean()


def _recent_prices(prices: np.ndarray, samples: Samples, span: int) -> np.ndarray:
    days = np.maximum(samples.days[:, None] - np.arange(span), 0)
    return prices[days, samples.tickers[:, None]].reshape(len(samples), -1)


def _tfidf(news: StockNews, parts: list[Samples]) -> list[Any]:
    """The words of each sample's newest day of news. The first part gives the vocabulary and its weights."""
    seen = news.documents[~news.documents.repeat]
    counter, matrices = CountVectorizer(max_features=50_000, dtype=np.float32), []
    for number, part in enumerate(parts):
        keys, wanted = (
            part.days * len(news.tickers) + part.tickers,
            (seen.day * len(news.tickers) + seen.ticker).to_numpy(),
        )
        mine = np.isin(wanted, keys)
        rows, places = np.unique(seen.document[mine], return_inverse=True)
        # The last text keeps the vocabulary from being empty.
        counts = (counter.transform if number else counter.fit_transform)([*news.corpus.texts(rows), "news"])
        cells = (np.searchsorted(keys, wanted[mine]), places)
        matrices.append(sparse.csr_array((np.ones(len(places)), cells), (len(part), len(rows) + 1)) @ counts)
    weighting = TfidfTransformer(sublinear_tf=True).fit(matrices[0])
    return [weighting.transform(matrix) for matrix in matrices]


def _daily_means(dataset: Dataset, samples: Samples) -> np.ndarray:
    """HAN's baseline input: the mean vector of each recent day, end to end. Long vectors are projected at random."""
    matrix, rows = dataset.items.matrix, []
    if matrix.shape[1] > DAILY_MEAN_DIM:
        projection = torch.randn(matrix.shape[1], DAILY_MEAN_DIM, generator=torch.Generator().manual_seed(0))
        matrix = matrix @ projection / matrix.shape[1] ** 0.5
    for chosen in _chunks(samples):
        batch = dataset.batch(samples.days[chosen], samples.tickers[chosen])
        vectors = (
            matrix[batch.rows] if batch.rows.dim() == 1 else matrix[batch.rows].sum(1) / (batch.rows > 0).sum(1, True)
        )
        means = torch.zeros(batch.cell_count, matrix.shape[1])
        means = means.scatter_reduce(0, batch.cells[:, None].expand_as(vectors), vectors, "mean", include_self=False)
        rows.append(means[batch.windows[:, -DAILY_MEAN_DAYS:]].flatten(1).numpy())
    return np.concatenate(rows)
