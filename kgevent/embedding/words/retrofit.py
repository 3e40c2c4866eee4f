"""Pull word vectors towards their WordNet senses, and away from those senses' antonyms.

Pretrained vectors say what is related: "buy" lies beside "sell". Events need what is the same.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from kgevent.embedding.words.table import unit_rows
from kgevent.embedding.words.vocabulary import VERB
from kgevent.text.lexicon import wordnet

SENSE_WEIGHT = 2.0  # against 1 for the word's own vector
READ_WEIGHT = 1.5
KIN_WEIGHT = 0.7
ANTONYM_WEIGHT = 0.7
_GLOSS_LENGTH = 90
_KIN = ("@", "&", "$")  # hypernym, similar adjective, verb group
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))


class Retrofit:
    """`senses` maps a table key ("bank", "to bank") to the weight of each of its synsets."""

    def __init__(self) -> None:
        self.synsets = {part + line.offset: line for part in wordnet.FILES for line in wordnet.synset_lines(part)}
        self.senses: dict[str, dict[str, float]] = defaultdict(dict)
        self._tagged: set[str] = set()
        self._met: dict[str, list[str]] = defaultdict(list)  # the synsets that a tagged corpus holds, with their words
        for _, lemma, part, offset, rank, count in wordnet.senses():
            if part == "v" or (part in wordnet.FILES and lemma.isalpha()):
                key = VERB + lemma.replace("_", " ").replace("-", " ") if part == "v" else lemma
                self.senses[key][part + offset] = (count + 1 / rank) ** 0.7
                if count:
                    self._tagged.add(key)
                    self._met[part + offset].append(key)

    def useful_keys(self) -> list[str]:
        """Every verb, and the other words that are common enough to have been tagged or to have several senses."""
        return [
            key for key, senses in self.senses.items() if key.startswith(VERB) or key in self._tagged or len(senses) > 1
        ]

    def glosses(self) -> dict[str, str]:
        """Each common synset as a short text for a sentence model. The rare ones would take three times as long."""
        return {
            synset: f"{', '.join(keys[:2])}: {self.synsets[synset].definition[:_GLOSS_LENGTH].partition(';')[0]}"
            for synset, keys in self._met.items()
        }

    def smooth(
        self, keys: Sequence[str], vectors: np.ndarray, gloss_rows: Mapping[str, int], read: Mapping[str, np.ndarray]
    ) -> np.ndarray:
        """A synset's vector joins its members', its definition's and its kin's.

        A definition's vector is in `read`, or else is the sum of those of its words that are in `gloss_rows`.
        """
        senses = [self._senses_of(key) for key in keys]
        used = list(dict.fromkeys(synset for weights in senses for synset in weights))
        kin = [list(self.synsets[synset].pointers(_KIN)) for synset in used]
        antonyms = [list(self.synsets[synset].pointers(("!",))) for synset in used]
        reached = dict.fromkeys([*used, *(synset for group in (*kin, *antonyms) for synset in group)])
        column = {synset: number for number, synset in enumerate(reached)}

        def matrix(rows: Iterable[Iterable[str]], columns: Mapping[str, int], width: int) -> csr_array:
            numbers = [[columns[name] for name in row if name in columns] for row in rows]
            ends = np.cumsum([0, *map(len, numbers)])
            flat = [number for row in numbers for number in row]
            return csr_array((np.ones(len(flat), np.float32), flat, ends), shape=(len(numbers), width))

        shares = matrix(senses, column, len(column))
        shares.data[:] = [weight / sum(weights.values()) for weights in senses for weight in weights.values()]
        glosses = matrix(map(self._definition, reached), gloss_rows, len(keys))
        definitions = unit_rows(glosses @ vectors)
        for synset in read.keys() & column.keys():
            definitions[column[synset]] = READ_WEIGHT * read[synset]
        own = unit_rows(unit_rows(shares.T @ vectors) + definitions)
        placed = own[: len(used)] + KIN_WEIGHT * unit_rows(matrix(kin, column, len(column)) @ own)
        placed -= ANTONYM_WEIGHT * unit_rows(matrix(antonyms, column, len(column)) @ own)
        return unit_rows(vectors + SENSE_WEIGHT * unit_rows(shares[:, : len(used)] @ unit_rows(placed)))

    def _senses_of(self, key: str) -> dict[str, float]:
        senses = dict(self.senses.get(key, {}))
        for ending, singular in _PLURALS:
            if key.endswith(ending) and len(key) > 3 and not key.endswith("ss") and not key.startswith(VERB):
                stem_senses = self.senses.get(key.removesuffix(ending) + singular, {})
                senses |= {synset: weight for synset, weight in stem_senses.items() if synset[0] == "n"}
        return senses

    def _definition(self, synset: str) -> list[str]:
        return re.findall("[a-z]+", self.synsets[synset].definition)
