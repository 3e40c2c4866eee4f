"""How a text is worded: the latent topics of its words and pairs of words (LSA), and the very words, hashed."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kgevent.embedding.details.tokens import MIXER, Tokens, bags, rarity, repeats, rows_in, text_counts

MAX_TERMS = 40_000
_COLUMNS_PER_WORD = 3


@dataclass(frozen=True)
class Wording:
    keys: np.ndarray  # the sorted hashes of the terms that at least two texts hold
    rows: np.ndarray
    weights: np.ndarray  # of each of them, and last of any other term

    @classmethod
    def fit(cls, tokens: Tokens, width: int) -> "Wording":
        owners, terms, _ = _terms(tokens, np.ones(len(tokens.ids)))
        keys, holders = text_counts(owners, terms)
        kept = np.sort(np.argsort(-holders, kind="stable")[: min(MAX_TERMS, int((holders > 1).sum()))])
        rows = np.zeros((len(kept), width), dtype=np.float32)
        wording = cls(keys[kept], rows, rarity(np.append(holders[kept], 0), tokens.texts))
        if rank := min(width, len(kept), tokens.texts):
            counts = wording._bags(tokens, np.ones(len(tokens.ids)))
            counts.sum_duplicates()
            counts.data /= np.repeat(np.sqrt(counts.power(2).sum(axis=1)), np.diff(counts.indptr))
            rows[:, :rank] = _main_axes(counts, rank)
        return wording

    def _bags(self, tokens: Tokens, weights: np.ndarray) -> csr_array:
        owners, terms, weights = _terms(tokens, weights)
        rows = rows_in(self.keys, terms)
        times, known = repeats(owners, terms), rows < len(self.keys)
        weights = weights * self.weights[rows] * (1 + np.log(times)) / times
        return bags(owners[known], rows[known], weights[known], (tokens.texts, len(self.keys)))

    def topics(self, tokens: Tokens, weights: np.ndarray) -> np.ndarray:
        """(texts, width), with these weights on the tokens."""
        return np.asarray(self._bags(tokens, weights) @ self.rows)

    def spellings(self, tokens: Tokens, weights: np.ndarray) -> np.ndarray:
        """The same, but that each word has random columns of its own, which tell one rare name from another."""
        hashes = tokens.hashes[tokens.ids]
        weights = weights * self.weights[rows_in(self.keys, hashes)] / np.sqrt(repeats(tokens.owners, hashes))
        draws = (hashes[:, None] >> 20 * np.arange(_COLUMNS_PER_WORD)) & 0xFFFFF
        signed = weights[:, None] * (1 - 2 * (draws >> 19))
        owners, width = np.repeat(tokens.owners, _COLUMNS_PER_WORD), self.rows.shape[1]
        return bags(owners, (draws & 0x7FFFF).ravel() % width, signed.ravel(), (tokens.texts, width)).toarray()


def _terms(tokens: Tokens, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The owner, hash and weight of each token, and of each pair of adjacent ones."""
    shapes, firsts = tokens.shape_hashes, np.flatnonzero(np.diff(tokens.owners) == 0)
    owners = np.concatenate([tokens.owners, tokens.owners[firsts]])
    terms = np.concatenate([shapes, shapes[firsts] * MIXER + shapes[firsts + 1]])
    weights = np.concatenate([weights, np.minimum(weights[firsts], weights[firsts + 1])])
    order = np.argsort(owners, kind="stable")
    return owners[order], terms[order], weights[order]


def _main_axes(counts: csr_array, rank: int) -> np.ndarray:
    from sklearn.utils.extmath import randomized_svd

    _, values, axes = randomized_svd(counts, rank, n_iter=3, random_state=0)
    return np.asarray(axes.T * (values > 1e-3))
