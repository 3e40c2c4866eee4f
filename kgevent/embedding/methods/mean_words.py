"""`words`: the mean of the slots' word vectors, the baseline WB of Ding et al. (2015)."""

import torch

from kgevent.embedding.lookup import WordLookup
from kgevent.embedding.methods.base import FitInputs, Fitted, VectorMethod, fill_words, table_shape
from kgevent.embedding.networks.pooled import MeanWords
from kgevent.errors import KgeventError


class Words(VectorMethod):
    NETWORK = MeanWords

    def fit(self, inputs: FitInputs) -> Fitted:
        settings, words = inputs.settings, inputs.words
        if settings.width > words.dim:
            raise KgeventError(
                f"The word vectors have {words.dim} dimensions, so --dim can't be {settings.dim}. Give fewer."
            )
        words = words.narrowed(settings.width or words.dim)
        module = MeanWords(**table_shape(words))
        fill_words(module.slots, words)
        module.slots.start_qualifiers(torch.from_numpy(words.axes(words.verb_rows)).T)
        return Fitted(module, table_shape(words), WordLookup(words.vocabulary), words.dim)
