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
    """Trade a model's scores on the days after its validation period, beside the market.

    Args:
        run: The run folder.
        model: The name of a trained model.
        top_k: How many stocks a portfolio holds. The default is 20, or a fifth of the stocks if that is fewer.
        cost: The cost on each side of a trade, as a share of its value.
        threshold: The probability above which take-profit trades.
        random_runs: How many random strategies the result is compared with.
        seed: The seed of those strategies.
        since: The first day to trade.
        until: The last day to trade. The default is the end of the test period or of the news.

    Returns:
        The figures and equity curves of the top-K, long-short and take-profit strategies. Print it for a table.

    >>> print(kgevent.backtest("kgevent-run", "cnn", top_k=5))
    """
    settings = BacktestSettings(top_k, cost, threshold, random_runs, seed, since, until)
    return open_predictor(Run(run), model).backtest(settings)


def qlib_signal(run: str | Path = DEFAULT_RUN, model: str = "cnn") -> pd.Series:
    """Give a model's scores as the `signal` of Qlib's strategies.

    Args:
        run: The run folder.
        model: The name of a trained model.

    Returns:
        Scores by (datetime, instrument).

    >>> signal = kgevent.qlib_signal("kgevent-run", "cnn")
    """
    predictor = open_predictor(Run(run), model)
    return signals.qlib_signal(predictor.tradable_scores(), predictor.market, predictor.target)


def alphalens_factor(run: str | Path = DEFAULT_RUN, model: str = "cnn") -> tuple[pd.Series, pd.DataFrame]:
    """Give a model's scores as an Alphalens factor.

    Args:
        run: The run folder.
        model: The name of a trained model.

    Returns:
        The `factor` and `prices` of `get_clean_factor_and_forward_returns`.

    >>> factor, prices = kgevent.alphalens_factor("kgevent-run", "cnn")
    """
    predictor = open_predictor(Run(run), model)
    return signals.alphalens_factor(
        predictor.tradable_scores(), predictor.market, predictor.target, predictor.reads_prices
    )
