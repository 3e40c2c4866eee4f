"""What a portfolio earned, and whether random signals would have earned as much."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kgevent.predictors.backtest.periods import Periods


@dataclass(frozen=True)
class Performance:
    total_return: float
    annual_return: float
    annual_return_before_costs: float
    sharpe: float  # annualised, with a risk-free rate of zero
    max_drawdown: float
    turnover: float  # value bought and sold in a period, as a share of capital
    p_value: float | None  # the share of random signals that earned as much, before costs


def simulate(
    periods: Periods, weights: np.ndarray, cost: float, random_runs: int = 0, seed: int = 0
) -> tuple[Performance, pd.Series]:
    """The figures, and the value of one unit of capital after each period. `cost` is paid on each side of a trade."""
    gains = _gains(periods, weights)
    gross = gains.sum(axis=1)
    left = weights + gains  # the positions at each period's end
    if periods.held_between:
        carried = np.vstack([np.zeros_like(left[:1]), (left / np.maximum(1 + gross, 1e-12)[:, None])[:-1]])
        turnover = np.abs(weights - carried).sum(axis=1)
    else:
        turnover = np.abs(weights).sum(axis=1) + np.abs(left).sum(axis=1)
    net = gross - cost * turnover
    equity, per_year = _equity(net), periods.per_year
    spread = net.std(ddof=1) if len(net) > 1 else 0
    performance = Performance(
        total_return=float(equity[-1] - 1),
        annual_return=float(equity[-1] ** (per_year / len(net)) - 1),
        annual_return_before_costs=float(_equity(gross)[-1] ** (per_year / len(net)) - 1),
        sharpe=float(net.mean() / spread * per_year**0.5) if spread > 0 else 0.0,
        max_drawdown=float((1 - equity / np.maximum.accumulate(np.maximum(equity, 1))).max()),
        turnover=float(turnover.mean()),
        p_value=_p_value(periods, weights, gross.sum(), random_runs, seed) if random_runs else None,
    )
    return performance, pd.Series(equity, pd.DatetimeIndex(periods.dates, name="date"))


def _gains(periods: Periods, weights: np.ndarray) -> np.ndarray:
    return weights * np.where(weights > 0, periods.long, periods.short)


def _equity(returns: np.ndarray) -> np.ndarray:
    return np.maximum(1 + returns, 0).cumprod()  # a short can lose everything, and no more


def _p_value(periods: Periods, weights: np.ndarray, earned: float, runs: int, seed: int) -> float:
    """Random signals are the model's own positions, dealt to other periods and stocks, so they take the same risks."""
    random, as_good = np.random.default_rng(seed), 0
    tradable = np.isfinite(periods.scores)
    for _ in range(runs):
        shuffled = weights[random.permutation(len(weights))][:, random.permutation(weights.shape[1])]
        invested = np.abs(shuffled).sum(axis=1, keepdims=True)
        shuffled *= tradable  # what fell to a stock that can't be traded goes to the others
        shuffled *= invested / np.maximum(np.abs(shuffled).sum(axis=1, keepdims=True), 1e-12)
        as_good += _gains(periods, shuffled).sum() >= earned - 1e-12
    return (1 + int(as_good)) / (1 + runs)
