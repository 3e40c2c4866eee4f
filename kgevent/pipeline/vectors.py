"""A run's vectors as DataFrames."""

from pathlib import Path

import pandas as pd

from kgevent.embedding.export import document_frame, event_frame
from kgevent.pipeline.embed import update_vectors
from kgevent.store.run import DEFAULT_RUN, Run


def event_vectors(run: str | Path = DEFAULT_RUN, method: str | None = None) -> pd.DataFrame:
    """Give the vector of each of a run's events.

    Args:
        run: The run folder.
        method: The name of the vectors. The default is the run's only encoder, or else ntn.

    Returns:
        A row for each event: its ids, slots and headline, the flags `unseen` and `fitted`, and v0, v1, ...

    >>> table = kgevent.event_vectors("kgevent-run", "ntn")
    """
    opened = Run(run)
    return event_frame(opened, update_vectors(opened, method))


def document_vectors(run: str | Path = DEFAULT_RUN, method: str | None = None) -> pd.DataFrame:
    """Give the vector that `encode_news` gives the text of each of a run's documents.

    Args:
        run: The run folder.
        method: The name of the vectors. The default is the run's only encoder, or else ntn.

    Returns:
        A row for each document, in stored order. `events` counts its events, and `fitted` flags documents from the
        period that the encoder was fitted on.

    >>> table = kgevent.document_vectors("kgevent-run", "ntn")
    """
    opened = Run(run)
    return document_frame(opened, update_vectors(opened, method))
