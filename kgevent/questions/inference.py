"""The uncertainty of a mean cumulative return, when events share dates and their windows overlap."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

LEVEL = 0.05


class Estimate(NamedTuple):
    """`error` is NaN where the events are too few, or too close together, to give one."""

    n: int
    mean: float
    error: float
    degrees: float

    @property
    def p_value(self) -> float:
        return float(2 * stdtr(self.degrees, -abs(self.mean / self.error))) if self.error > 0 else np.nan

    def interval(self, level: float = LEVEL) -> list[float]:
        reach = float(stdtrit(self.degrees, 1 - level / 2) * self.error) if self.error > 0 else np.nan
        return [self.mean - reach, self.mean + reach]


def estimate(days: np.ndarray, returns: np.ndarray) -> Estimate:
    """Of (events, window) days and abnormal returns. An event with a missing return is left out.

    The errors are clustered two ways, by event and by calendar day (Cameron, Gelbach and Miller 2011): to each event's
    own variance are added the covariances of different events' returns on one day.
    """
    is_whole = np.isfinite(returns).all(axis=1)
    days, returns = days[is_whole], returns[is_whole]
    if not len(returns):
        return Estimate(0, np.nan, np.nan, np.nan)
    residuals = returns - returns.mean(axis=0)
    own = np.square(residuals.sum(axis=1)).sum()
    shared = np.square(np.bincount((days - days.min()).ravel(), residuals.ravel())).sum() - np.square(residuals).sum()
    independent = _independent(days)
    # A negative covariance is nearly always noise, and would make an interval too narrow.
    variance = (own + max(shared, 0)) * independent / (independent - 1) if independent >= 1.5 else np.nan
    return Estimate(
        len(returns), float(returns.sum(axis=1).mean()), float(variance**0.5 / len(returns)), independent - 1
    )


def _independent(days: np.ndarray) -> float:
    """How many events on days of their own these are worth, if a day's returns all moved together."""
    uses = np.bincount((days - days.min()).ravel())
    return float(len(days) * days.size / np.square(uses).sum())


def holm(p_values: np.ndarray) -> np.ndarray:
    """Corrected for the number of tests. NaN stands for no test."""
    tested = np.flatnonzero(np.isfinite(p_values))
    order = tested[np.argsort(p_values[tested])]
    corrected = p_values.copy()
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected
