"""Scores of predictions, with intervals from resampling whole dates.

Stocks move together, so a day's samples are far from independent: resampling them singly would shrink the intervals.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kgevent.predictors.samples.labels import Samples

LARGE_MOVE = 0.02
DRAWS = 500
MIN_BLOCKS = 5
CALIBRATION_BINS = 10
CLEAR_GAIN = 2.0  # standard errors
CLASS_NAMES = {2: ("down", "up"), 3: ("down", "flat", "up")}
Metrics = dict[str, Any]


def mcc(confusion: np.ndarray) -> np.ndarray:
    """Of (..., true, predicted) counts; 0 where one side is constant."""
    confusion = confusion.astype(float)
    total, true, predicted = confusion.sum(axis=(-2, -1)), confusion.sum(axis=-1), confusion.sum(axis=-2)
    covariance = np.trace(confusion, axis1=-2, axis2=-1) * total - (true * predicted).sum(axis=-1)
    spread = np.sqrt((total**2 - (true**2).sum(axis=-1)) * (total**2 - (predicted**2).sum(axis=-1)))
    return np.divide(covariance, spread, out=np.zeros_like(spread), where=spread > 0)


def _accuracy(confusion: np.ndarray) -> np.ndarray:
    return np.trace(confusion, axis1=-2, axis2=-1) / confusion.sum(axis=(-2, -1))


def _f1(confusion: np.ndarray) -> np.ndarray:
    """Of "up" for two classes, else the mean over the classes that occur."""
    sizes = confusion.sum(axis=-1) + confusion.sum(axis=-2)
    each = 2 * np.diagonal(confusion, axis1=-2, axis2=-1) / np.maximum(sizes, 1)
    return each[..., 1] if each.shape[-1] == 2 else each.sum(axis=-1) / (sizes > 0).sum(axis=-1)


def _ranking(scores: np.ndarray, hits: np.ndarray, blocks: np.ndarray, draws: np.ndarray) -> dict[str, np.ndarray]:
    """Average precision and the area under the ROC curve, for each row of `draws`: how often each block counts."""
    order = np.argsort(-scores, kind="stable")
    thresholds = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
    hits, blocks, precisions, areas = hits[order], blocks[order], [], []
    for counts in np.array_split(draws, min(len(draws), len(draws) * len(hits) // 200_000 + 1)):
        weights = counts[:, blocks]
        found, seen = ((weights * kept).cumsum(axis=1)[:, thresholds] for kept in (hits, True))
        new, pairs = np.diff(found, prepend=0), found[:, -1] * (seen - found)[:, -1]
        precisions.append((new * found / np.maximum(seen, 1)).sum(axis=1) / np.maximum(found[:, -1], 1))
        ordered = (np.diff(seen - found, prepend=0) * (found - new / 2)).sum(axis=1)
        areas.append(np.where(pairs > 0, ordered / np.maximum(pairs, 1), 0.5))
    return {"average_precision": np.concatenate(precisions), "auc": np.concatenate(areas)}


def calibration_error(probabilities: np.ndarray, hits: np.ndarray) -> float:
    """The mean gap between probability and frequency, over equal groups from the least likely to the most."""
    groups = np.array_split((probabilities - hits)[np.argsort(probabilities, kind="stable")], CALIBRATION_BINS)
    return float(sum(abs(group.sum()) for group in groups) / len(hits))


def clearly_likelier(samples: Samples, ours: np.ndarray, theirs: np.ndarray, label_days: int) -> bool:
    """Whether our probabilities give the labels a higher likelihood than chance differences among the dates would."""
    rows = np.arange(len(samples)), samples.labels
    blocks = Evaluator(samples, label_days, resample=False).blocks
    gains = np.bincount(blocks, np.log((ours[rows] + 1e-9) / (theirs[rows] + 1e-9)))
    return len(gains) > 1 and bool(gains.mean() > CLEAR_GAIN * gains.std(ddof=1) / len(gains) ** 0.5)


class Evaluator:
    """Scores class probabilities on one set of samples. Every model meets the same draws, so differences are paired."""

    def __init__(self, samples: Samples, label_days: int = 1, resample: bool = True, names: Sequence[str] = ()) -> None:
        """`names` are those of the classes, if they are not directions."""
        self.samples, self.names = samples, names
        # Labels that overlap stay together in one block.
        self.blocks = np.unique(samples.days // label_days, return_inverse=True)[1]
        count = self.blocks.max(initial=-1) + 1
        self.draws = np.ones((1, count), dtype=int)  # the first row is the sample itself
        if resample and count >= MIN_BLOCKS:
            resampled = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), DRAWS)
            self.draws = np.vstack([self.draws, resampled])

    def _confusions(self, probabilities: np.ndarray) -> np.ndarray:
        classes = probabilities.shape[1]
        by_block = np.zeros((self.draws.shape[1], classes, classes), dtype=int)
        np.add.at(by_block, (self.blocks, self.samples.labels, probabilities.argmax(axis=1)), 1)
        return np.tensordot(self.draws, by_block, 1)

    def measures(self, probabilities: np.ndarray) -> dict[str, np.ndarray]:
        """Each measure on the samples, then on each draw."""
        confusions, up = self._confusions(probabilities), probabilities.shape[1] - 1
        ranking = _ranking(probabilities[:, up], self.samples.labels == up, self.blocks, self.draws)
        return {"accuracy": _accuracy(confusions), "mcc": mcc(confusions), "f1": _f1(confusions), **ranking}

    def report(self, probabilities: np.ndarray) -> Metrics:
        if not len(self.samples):
            return {"n": 0}
        measures, labels, classes = self.measures(probabilities), self.samples.labels, probabilities.shape[1]
        by_class = {
            name: _ranking(probabilities[:, number], labels == number, self.blocks, self.draws[:1])
            for number, name in enumerate(self.names or CLASS_NAMES[classes])
        }
        return {
            "n": len(self.samples),
            "dates": len(np.unique(self.samples.days)),
            "up_share": float(np.mean(labels == classes - 1)),
            **{name: float(values[0]) for name, values in measures.items()},
            "average_precision_by_class": {name: float(own["average_precision"][0]) for name, own in by_class.items()},
            "calibration_error": calibration_error(probabilities[:, -1], labels == classes - 1),
            "intervals": {name: interval(values) for name, values in measures.items()},
        }


def interval(values: np.ndarray) -> list[float] | None:
    """95% of the draws, which follow the value itself. None if there were too few dates to draw from."""
    return np.quantile(values[1:], [0.025, 0.975]).tolist() if len(values) > 1 else None


def evaluate(
    samples: Samples, probabilities: np.ndarray, label_days: int, abrupt: float, names: Sequence[str] = ()
) -> Metrics:
    """On all the samples, on the large and the abrupt moves and, for three classes, on the direction alone."""
    report = Evaluator(samples, label_days, names=names).report(probabilities)
    for name, threshold in (("large_moves", LARGE_MOVE), ("abrupt_moves", abrupt)):
        rows = np.abs(samples.returns) > threshold
        evaluator = Evaluator(samples[rows], label_days, names=names)
        report[name] = {"threshold": threshold} | evaluator.report(probabilities[rows])
    if probabilities.shape[1] == 3:
        up = (1 + probabilities[:, 2] - probabilities[:, 0]) / 2
        signs = Samples(
            samples.days, samples.tickers, samples.returns, (samples.returns > 0).astype(int), samples.evaluated
        )
        report["direction"] = Evaluator(signs, label_days).report(np.column_stack([1 - up, up]))
    return report
