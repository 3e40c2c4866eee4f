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
    """The stored model called `model`. With `warm` it reads its news now, and each `explain` is then quick."""
    opened = Run(run)
    predictor = open_predictor(opened, model)
    update_links(opened)
    return predictor.warm() if warm else predictor


def explain(run: str | Path, model: str, ticker: str | None, date: str | Date) -> "Explanation":
    """One score as the sum of a baseline, the prices' part and each event's part. For many, use `load_predictor`."""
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
