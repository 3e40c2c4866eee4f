"""Scores -> weights, as shares of capital. Both are (periods, tickers); a NaN score can't be traded."""

import numpy as np


def equal_weight(scores: np.ndarray) -> np.ndarray:
    return _shared_out(np.isfinite(scores))


def top_k(scores: np.ndarray, k: int) -> np.ndarray:
    """The k best stocks in equal amounts (Hu et al. 2018). A lone series is held when its score is positive."""
    if scores.shape[1] == 1:
        return (scores > 0).astype(float)
    ranked = np.where(np.isnan(scores), -np.inf, scores)
    kth = np.partition(ranked, -k, axis=1)[:, [-k]]
    above, tied = ranked > kth, (ranked == kth) & np.isfinite(ranked)
    # Stocks without news often tie. They share the places left, so that no ticker wins by its spelling.
    return _shared_out(above + _shared_out(tied) * (k - above.sum(axis=1, keepdims=True)))


def long_short(scores: np.ndarray, k: int) -> np.ndarray:
    """Half the capital long the k best, half short the k worst. A lone series follows its score's sign."""
    if scores.shape[1] == 1:
        return every_signal(scores, 0)
    k = min(k, scores.shape[1] // 2)
    return (top_k(scores, k) - top_k(-scores, k)) / 2


def every_signal(scores: np.ndarray, least: float) -> np.ndarray:
    """An equal stake for each stock, long or short, left in cash unless the score's size is above `least`."""
    return equal_weight(scores) * np.where(np.abs(scores) > least, np.sign(scores), 0)


def _shared_out(amounts: np.ndarray) -> np.ndarray:
    totals = amounts.sum(axis=1, keepdims=True)
    return amounts / np.where(totals > 0, totals, 1)
