"""Load a model, and ask why it gave a score."""

from datetime import date as Date
from pathlib import Path
from typing import TYPE_CHECKING

from kgevent.errors import KgeventError
from kgevent.pipeline.link import update_links
from kgevent.pipeline.predictors import open_predictor
from kgevent.predictors.predictor import Predictor
from kgevent.store.run import DEFAULT_RUN, Run

if TYPE_CHECKING:
    from kgevent.predictors.explain.explanation import Explanation


def load_predictor(run: str | Path = DEFAULT_RUN, model: str = "cnn", *, warm: bool = True) -> Predictor:
    """Open a stored model.

    Args:
        run: The run folder.
        model: The name of a trained model.
        warm: Whether to read its news now, so that each `explain` is quick.

    Returns:
        The model, with its metrics and scores.

    >>> kgevent.load_predictor("kgevent-run", "cnn").scores
    """
    opened = Run(run)
    predictor = open_predictor(opened, model)
    update_links(opened)
    return predictor.warm() if warm else predictor


def explain(run: str | Path, model: str, ticker: str | None, date: str | Date) -> "Explanation":
    """Say why a model gave a stock its score. For many scores, keep the result of `load_predictor`.

    Args:
        run: The run folder.
        model: The name of a trained model.
        ticker: The stock. It may be None if the model has only one.
        date: The trading day whose move was predicted.

    Returns:
        The score as the sum of a baseline, the prices' part and each event's part.

    >>> print(kgevent.explain("kgevent-run", "cnn", "NRV", "2022-12-01").describe())
    """
    return load_predictor(run, model, warm=False).explain(ticker, date)


def explain_abrupt(run: str | Path, model: str, count: int = 10, ticker: str | None = None) -> list["Explanation"]:
    """Explanations of the largest scored moves beyond the model's `abrupt` threshold, of one ticker or of all."""
    if count < 1:
        raise KgeventError(f"--abrupt must be 1 or more, not {count}.")
    predictor = load_predictor(run, model)
    moves = predictor.abrupt_moves()
    if ticker:
        moves = moves[moves.ticker == predictor.known_ticker(ticker)]
    return [predictor.explain(move.ticker, move.date) for move in moves.head(count).itertuples()]
