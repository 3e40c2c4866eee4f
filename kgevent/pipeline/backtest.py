"""Trade a stored model's scores, here or in Qlib and Alphalens."""

from pathlib import Path

import pandas as pd

from kgevent.pipeline.predictors import open_predictor
from kgevent.predictors.backtest import signals
from kgevent.predictors.backtest.strategies import Backtest, BacktestSettings
from kgevent.store.run import DEFAULT_RUN, Run


def backtest(
    run: str | Path = DEFAULT_RUN,
    model: str = "cnn",
    *,
    top_k: int | None = None,
    cost: float = BacktestSettings.cost,
    threshold: float = BacktestSettings.threshold,
    random_runs: int = BacktestSettings.random_runs,
    seed: int = 0,
    since: str | None = None,
    until: str | None = None,
) -> Backtest:
    """Top-K, long-short and take-profit beside the market, on every day after the model's validation period."""
    settings = BacktestSettings(top_k, cost, threshold, random_runs, seed, since, until)
    return open_predictor(Run(run), model).backtest(settings)


def qlib_signal(run: str | Path = DEFAULT_RUN, model: str = "cnn") -> pd.Series:
    """Scores by (datetime, instrument), for the `signal` of Qlib's strategies."""
    predictor = open_predictor(Run(run), model)
    return signals.qlib_signal(predictor.scores, predictor.market, predictor.target)


def alphalens_factor(run: str | Path = DEFAULT_RUN, model: str = "cnn") -> tuple[pd.Series, pd.DataFrame]:
    """The `factor` and `prices` of Alphalens's `get_clean_factor_and_forward_returns`."""
    predictor = open_predictor(Run(run), model)
    return signals.alphalens_factor(predictor.scores, predictor.market, predictor.target, predictor.reads_prices)
