"""A table of word vectors."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from kgevent.embedding.words.vocabulary import SPELLING_ROWS, VERB, Vocabulary
from kgevent.stamps import stamp
from kgevent.store import files

_AXES_SAMPLE = 12_000


@dataclass(frozen=True)
class WordTable:
    """`vectors` is float32 (len(keys), dim). `source` is recorded in an encoder's settings."""

    keys: list[str]
    vectors: np.ndarray
    source: str

    @classmethod
    def load(cls, folder: Path, source: str) -> "WordTable":
        return cls(files.read_json(folder / "keys.json"), files.read_array(folder / "vectors.npy"), source)

    def save(self, folder: Path) -> None:
        files.write_json(folder / "keys.json", self.keys)
        files.write_array(folder / "vectors.npy", self.vectors)

    @cached_property
    def stamp(self) -> str:
        return stamp(self.keys, self.vectors)

    @property
    def dim(self) -> int:
        return self.vectors.shape[1]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys)

    @cached_property
    def typical_length(self) -> float:
        return float(np.median(np.linalg.norm(_spread(self.vectors), axis=1)))

    @cached_property
    def verb_rows(self) -> np.ndarray:
        """The verb senses, or every word of a table that has none."""
        verbs = np.flatnonzero([key.startswith(VERB) for key in self.keys])
        return verbs if len(verbs) else np.arange(len(self.keys))

    @cached_property
    def noun_rows(self) -> np.ndarray:
        return np.flatnonzero([not key.startswith(VERB) for key in self.keys])

    def with_spelling_rows(self) -> np.ndarray:
        """(vocabulary.size, dim): the words' vectors, then random ones of their length."""
        spelling = np.random.default_rng(0).standard_normal((SPELLING_ROWS, self.dim), dtype=np.float32)
        return np.concatenate([self.vectors, spelling * np.float32(self.typical_length / self.dim**0.5)])

    def axes(self, rows: np.ndarray) -> np.ndarray:
        """(dim, dim) principal axes of these rows' directions, as columns, widest first."""
        return principal_axes(unit_rows(self.vectors[_spread(rows)]))

    def narrowed(self, dim: int) -> "WordTable":
        axes = self.axes(np.arange(len(self.keys)))
        return self if dim == self.dim else WordTable(self.keys, self.vectors @ axes[:, :dim], self.source)


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def principal_axes(vectors: np.ndarray) -> np.ndarray:
    centred = (vectors - vectors.mean(0)).astype(np.float64)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    signs = np.sign(axes[np.abs(axes).argmax(0), np.arange(axes.shape[1])])  # LAPACK builds differ in sign
    return (axes * signs).astype(np.float32)


def _spread(items: np.ndarray) -> np.ndarray:
    return items[:: -(-len(items) // _AXES_SAMPLE)]
