"""Which of a sample's items tell the same story, so that an explanation names it once."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from kgevent.predictors.samples.news import Corpus
from kgevent.records import RESULT_TYPES


def story_numbers(corpus: Corpus, items: pd.DataFrame) -> np.ndarray:
    """Equal for the items of one headline, of one thread, or of one stock's results on one day."""
    events = corpus.events.select(["type", "thread"]).take(np.ma.masked_less(items.event.to_numpy(), 0)).to_pandas()
    results = pd.Series(items.groupby(["ticker", "day"]).ngroup().to_numpy()).where(events.type.isin(RESULT_TYPES))
    every, ties = np.arange(len(items)), []
    for key in (pd.Series(corpus.headlines(items.document.to_numpy())).str.strip(), events.thread, results):
        codes = pd.factorize(key)[0]
        firsts = pd.Series(every).groupby(codes).transform("first").to_numpy()
        ties.append(np.where(codes >= 0, firsts, every))
    links = coo_array((np.ones(3 * len(every)), (np.tile(every, 3), np.concatenate(ties))), (len(every), len(every)))
    return connected_components(links, directed=False)[1]
