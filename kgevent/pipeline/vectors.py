"""A run's vectors as DataFrames."""

from pathlib import Path

import pandas as pd

from kgevent.embedding.export import document_frame, event_frame
from kgevent.pipeline.embed import update_vectors
from kgevent.store.run import DEFAULT_RUN, Run


def event_vectors(run: str | Path = DEFAULT_RUN, method: str | None = None) -> pd.DataFrame:
    """A row for each event: its ids, slots and headline, the flags `unseen` and `fitted`, and v0, v1, ..."""
    opened = Run(run)
    return event_frame(opened, update_vectors(opened, method))


def document_vectors(run: str | Path = DEFAULT_RUN, method: str | None = None) -> pd.DataFrame:
    """A row for each document, in stored order, with the mean vector of its `events`: zeros if it has none.

    `fitted` flags documents from the period that the encoder was fitted on.
    """
    opened = Run(run)
    return document_frame(opened, update_vectors(opened, method))
