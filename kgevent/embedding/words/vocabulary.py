"""Phrases as weighted rows of a word table."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

SPELLING_ROWS = 8192  # random vectors after the words' own, for the letter groups of unknown words
VERB = "to "  # starts the key of a word's sense as a verb
PARTICLE_WEIGHT = 0.5
_MIN_PART = 4
_MAX_WORD = 40
_CACHED = 200_000

Bag = tuple[Sequence[int], Sequence[float]]


def split_words(phrases: pa.Array | pa.ChunkedArray) -> pa.ListArray:
    """Lower-case words without accents. Punctuation at either end of a phrase leaves an empty word."""
    text = pc.utf8_lower(phrases.combine_chunks() if isinstance(phrases, pa.ChunkedArray) else phrases).fill_null("")
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKD"), r"\pM", "")
    return pc.split_pattern_regex(pc.replace_substring(text, "u.s.", "usa "), r"[^\pL\pN&]+")


def word_hash(word: str) -> int:
    return crc32(word.encode())


def bag_matrix(items: Sequence[str], bag: Callable[[str], Bag], columns: int) -> csr_array:
    rows: list[int] = []
    weights: list[float] = []
    ends = [0]
    for item_rows, item_weights in map(bag, items):
        rows += item_rows
        weights += item_weights
        ends.append(len(rows))
    return csr_array((np.array(weights, np.float32), np.array(rows, np.int64), ends), shape=(len(items), columns))


def mean_bags(phrases: pa.Array | pa.ChunkedArray, bag: Callable[[str], Bag], columns: int) -> csr_array:
    """(phrases, columns): the mean of the bags of each phrase's words."""
    split = split_words(phrases)
    words = split.flatten().dictionary_encode()
    entries = bag_matrix(words.dictionary.to_pylist(), bag, columns)[words.indices.to_numpy()]
    bounds = split.offsets.to_numpy()
    counts = np.diff(np.concatenate([[0], np.cumsum(np.diff(entries.indptr) > 0)])[bounds])
    ends = entries.indptr[bounds]
    weights = entries.data / np.repeat(counts, np.diff(ends)).astype(np.float32)
    return csr_array((weights, entries.indices, ends), shape=(len(split), columns))


class Vocabulary:
    """The keys of a word table, in row order. The table has `SPELLING_ROWS` more rows than there are keys."""

    def __init__(self, keys: list[str]) -> None:
        self.keys = keys
        self.rows = dict(zip(keys, range(len(keys)), strict=True))
        self.size = len(keys) + SPELLING_ROWS
        self._word_bag = lru_cache(_CACHED)(self._word)
        self._predicate_bag = lru_cache(_CACHED)(self._predicate)

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        return Vocabulary, (self.keys,)

    def phrases(self, phrases: pa.Array | pa.ChunkedArray) -> csr_array:
        return mean_bags(phrases, self._word_bag, self.size)

    def predicates(self, predicates: pa.ChunkedArray) -> csr_array:
        distinct = predicates.combine_chunks().dictionary_encode()
        words = [" ".join(filter(None, words)) for words in split_words(distinct.dictionary).to_pylist()]
        return bag_matrix(words, self._predicate_bag, self.size)[distinct.indices.to_numpy()]

    def _predicate(self, predicate: str) -> Bag:
        """The longest phrasal verb that starts it, plus its other words; with no verb entry, the mean of its words."""
        words = predicate.split()
        for length in range(min(len(words), 3), 0, -1):
            if (row := self.rows.get(VERB + " ".join(words[:length]))) is not None:
                rows, weights = self._joined(words[length:], PARTICLE_WEIGHT)
                return [row, *rows], [1.0, *weights]
        return self._joined(words, 1 / max(1, len(words)))

    def _joined(self, words: list[str], share: float) -> Bag:
        bags = [self._word_bag(word) for word in words]
        return [row for rows, _ in bags for row in rows], [share * weight for _, weights in bags for weight in weights]

    def _word(self, word: str) -> Bag:
        """An unknown word means what its known start and end mean, and is told from others by its spelling."""
        if not word:
            return (), ()
        if word in self.rows:
            return (self.rows[word],), (1.0,)
        parts = self._known_parts(word[:_MAX_WORD])
        meaning = 0.8 * (sum(map(len, parts)) / len(word)) ** 2
        padded = f"<{word[:_MAX_WORD]}>".encode()
        whole = word_hash(word)
        groups = [whole, whole >> 16, *(crc32(padded[at : at + 4]) for at in range(len(padded) - 3))]
        rows = [self.rows[part] for part in parts] + [len(self.keys) + group % SPELLING_ROWS for group in groups]
        weights = [meaning / len(parts) ** 0.5 for _ in parts] + [((1 - meaning**2) / len(groups)) ** 0.5] * len(groups)
        return rows, [0.4 * weight for weight in weights] if word[0].isdigit() else weights

    def _known_parts(self, word: str) -> list[str]:
        start = next((word[:end] for end in range(len(word) - 1, _MIN_PART - 1, -1) if word[:end] in self.rows), "")
        ends = (word[at:] for at in range(len(start), len(word) - _MIN_PART + 1))
        return list(filter(None, (start, next((end for end in ends if end in self.rows), ""))))
