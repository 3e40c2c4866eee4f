"""Texts as runs of words and marks, each known to a fitted table by a hash alone."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from kgevent.text import lexicon

MAX_CHARACTERS = 20_000  # of one text
MIXER = 0x2545F4914F6CDD1D  # any large odd number: two hashes become one
_TOKEN = re.compile(r"\w+|[^\w\s]")
_DIGITS = re.compile(r"\d+")
_CACHED = 200_000


@dataclass(frozen=True)
class Tokens:
    """Token i is `words[ids[i]]`, at `starts[i]` in text `owners[i]`. Owners are in order."""

    words: list[str]
    ids: np.ndarray
    starts: np.ndarray
    owners: np.ndarray
    texts: int

    @cached_property
    def bounds(self) -> np.ndarray:
        return np.searchsorted(self.owners, np.arange(self.texts + 1))

    @cached_property
    def hashes(self) -> np.ndarray:
        """Of each word."""
        return np.array(list(map(_hash, self.words)), dtype=np.int64)

    @cached_property
    def shape_hashes(self) -> np.ndarray:
        """Of each token, with all numbers alike, and all cashtags."""
        shapes = np.array(list(map(_shape_hash, self.words)), dtype=np.int64)[self.ids]
        is_tag = (np.roll(shapes, 1) == _hash("$")) & (np.roll(self.starts, 1) + 1 == self.starts) & self.is_word
        return np.where(
            is_tag & (shapes != _hash("0")) & (np.roll(self.owners, 1) == self.owners), _hash("$tag"), shapes
        )

    @cached_property
    def is_word(self) -> np.ndarray:
        return np.array([word[:1].isalnum() for word in self.words], dtype=bool)[self.ids]

    def part(self, places: np.ndarray, owners: np.ndarray, texts: int) -> "Tokens":
        """The tokens at `places`, as other texts."""
        return replace(self, ids=self.ids[places], starts=self.starts[places], owners=owners, texts=texts)


def tokenise(texts: Sequence[str]) -> Tokens:
    """Letter case and accents are ignored."""
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    found, starts, counts = [], [], []
    for text in texts:
        matches = list(_TOKEN.finditer(text, 0, MAX_CHARACTERS))
        found += [ids[_plain(match[0])] for match in matches]
        starts += [match.start() for match in matches]
        counts.append(len(matches))
    owners = np.repeat(np.arange(len(texts)), counts)
    return Tokens(list(ids), np.array(found, dtype=np.int64), np.array(starts, dtype=np.int64), owners, len(texts))


@lru_cache(_CACHED)
def _plain(token: str) -> str:
    letters = unicodedata.normalize("NFKD", token.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).encode(errors="replace").decode()


@lru_cache(_CACHED)
def _hash(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(), digest_size=8).digest(), signed=True)


@lru_cache(_CACHED)
def _shape_hash(word: str) -> int:
    return _hash(_DIGITS.sub("0", word))


@lru_cache(_CACHED)
def is_everyday(word: str) -> bool:
    return word in lexicon.FUNCTION_WORDS or (word.isalpha() and lexicon.is_common_word(word))


def repeats(owners: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """For each entry, how often its text holds its key."""
    _, groups, counts = np.unique(owners.astype(np.int64) * MIXER + keys, return_inverse=True, return_counts=True)
    return counts[groups].astype(np.float64)


def text_counts(owners: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and the number of texts that hold each."""
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(places, 1 / repeats(owners, keys), len(distinct)).round()


def rarity(holders: np.ndarray | int, texts: int) -> np.ndarray:
    """Inverse document frequency."""
    return np.asarray(np.log((texts + 1) / (holders + 1)) + 1, dtype=np.float32)


def rows_in(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The place of each key in a sorted table, or else `len(table)`."""
    rows = np.searchsorted(table, keys)
    return np.where(np.append(table, 0)[rows] == keys, rows, len(table))


def bags(owners: np.ndarray, columns: np.ndarray, weights: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """Entries keep their order, so that a text's sum is the same to the last bit in any company."""
    return csr_array((weights.astype(np.float32), columns, np.searchsorted(owners, np.arange(shape[0] + 1))), shape)
