"""Open a stored model, and hand it what it needs of the other stages."""

from pathlib import Path
from typing import TYPE_CHECKING

from kgevent.predictors.predictor import Predictor
from kgevent.store.run import Run

if TYPE_CHECKING:
    from kgevent.predictors.samples.news import Relink


def open_predictor(run: Run, name: str) -> Predictor:
    return Predictor(run, name, _relinker)


def _relinker(graph_folder: Path) -> "Relink":
    from kgevent.kb.stage import relinker  # a backtest doesn't wait for the linker to load

    return relinker(graph_folder)
