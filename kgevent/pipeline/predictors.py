"""Open a stored model, and hand it what it needs of the other stages."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kgevent.predictors.predictor import Predictor
from kgevent.store.run import Run

if TYPE_CHECKING:
    from kgevent.predictors.samples.news import Relink


def open_predictor(run: Run, name: str) -> Predictor:
    return Predictor(run, name, partial(_relinker, run))


def _relinker(run: Run, graph_folder: Path) -> "Relink":
    from kgevent.kb.stage.linking import relinker  # a backtest doesn't wait for the linker to load

    return relinker(graph_folder, run)
