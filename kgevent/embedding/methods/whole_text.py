"""`text` and `sentences`: baselines that read a text's words as they stand, and know nothing of events."""

from typing import TYPE_CHECKING

import numpy as np

from kgevent.embedding.lookup import FeatureLookup
from kgevent.embedding.methods.base import FitInputs, Fitted, VectorMethod
from kgevent.embedding.methods.mean_words import Words
from kgevent.embedding.networks.pooled import Pretrained
from kgevent.embedding.sentences import encode_sentences
from kgevent.errors import KgeventError

if TYPE_CHECKING:
    from kgevent.embedding.encoder import Encoder


class Text(Words):
    READS = frozenset({"words", "text"})

    def read(self, encoder: "Encoder", texts: list[str]) -> np.ndarray:
        return encoder.encode_texts(texts)


class Sentences(VectorMethod):
    NETWORK = Pretrained
    DIM = 384
    READS = frozenset({"text"})

    def fit(self, inputs: FitInputs) -> Fitted:
        if inputs.settings.width != self.DIM:
            raise KgeventError(f"The vectors of `sentences` have {self.DIM} dimensions. Leave out --dim.")
        return Fitted(Pretrained(), {}, FeatureLookup(inputs.hypernym_depth), inputs.settings.width)

    def read(self, encoder: "Encoder", texts: list[str]) -> np.ndarray:
        return encode_sentences(texts, str(encoder.device))
