"""What a word means in this run's news: the mean of the states that a sentence model gives it there.

A sentence model's vector is the mean of its tokens' states, so the sum of these rows comes near it, with no
transformer at encoding time. Least squares then bring the sums nearer still. A word that the model was not shown gets
a linear map of its pretrained vector.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kgevent.console import log, progress
from kgevent.embedding.details.tokens import Tokens, bags, rarity, repeats, rows_in, text_counts
from kgevent.embedding.words.table import principal_axes, unit_rows

WordVectors = Callable[[Sequence[str]], np.ndarray]  # from the encoder's own word table

TAUGHT_CHARACTERS = 2_000_000  # about half a minute on two cores
MAX_WORDS = 30_000
PRIOR_TEXTS = 15  # a word's mean state counts as much as this many texts, when its row is fitted to them
WHITENING = 0.2  # 1 would give every column the same spread
_TEXTS_AT_ONCE = 4096


class Taught(NamedTuple):
    """What the sentence model made of the first texts."""

    sums: np.ndarray  # of each word's states
    counts: np.ndarray
    texts: np.ndarray  # the mean state of each


@dataclass(frozen=True)
class Meaning:
    keys: np.ndarray  # the sorted hashes of the words that have a row
    rows: np.ndarray
    weights: np.ndarray  # of each of them, and last of any other word
    fallback: np.ndarray  # (word_dim + 1, width): a map, and last its bias

    @classmethod
    def fit(cls, texts: Sequence[str], tokens: Tokens, words: WordVectors, width: int, teach: bool) -> "Meaning":
        holders = np.zeros(len(tokens.words))
        used, counts = text_counts(tokens.owners[tokens.is_word], tokens.ids[tokens.is_word])
        holders[used] = counts
        kept = used[np.lexsort((tokens.hashes[used], -counts))[:MAX_WORDS]]
        kept = kept[np.argsort(tokens.hashes[kept])]
        pretrained = np.pad(words([tokens.words[id] for id in kept]), [(0, 0), (0, 1)], constant_values=1)
        fallback = np.eye(pretrained.shape[1], pretrained.shape[1] - 1, dtype=np.float32)
        rows = pretrained @ fallback
        taught = _taught(texts, tokens) if teach and len(kept) else None
        if taught:
            rows, fallback = _blended(taught.sums[kept], taught.counts[kept], pretrained)
        weights = np.sqrt(rarity(np.append(holders[kept], 0), tokens.texts))
        uses = weights[:-1] * holders[kept]
        mean = (uses @ rows / max(uses.sum(), 1)).astype(np.float32)
        fallback[-1] -= mean
        raw = cls(tokens.hashes[kept], rows - mean, weights, fallback)
        # The words' own axes count a little too, since a few texts have fewer axes than there are columns.
        samples = np.concatenate([raw.sums(tokens, np.ones(len(tokens.ids)), words), fallback[:-1]])
        axes = principal_axes(samples)[:, :width]
        axes = np.pad(axes, [(0, 0), (0, width - axes.shape[1])])
        meaning = raw._mapped(axes)
        if not taught:
            return meaning
        spreads = np.sqrt(np.mean((samples @ axes) ** 2, axis=0))
        scales = spreads.clip(spreads.max() / 10) ** -WHITENING
        return meaning._fitted_to((taught.texts - mean) @ axes, tokens, words)._mapped(np.diag(scales))

    def _mapped(self, matrix: np.ndarray) -> "Meaning":
        return replace(self, rows=self.rows @ matrix, fallback=self.fallback @ matrix)

    def _fitted_to(self, wanted: np.ndarray, tokens: Tokens, words: WordVectors) -> "Meaning":
        """With rows whose sums point more nearly as `wanted` does, for each of the first texts."""
        from sklearn.linear_model import ridge_regression

        places = np.arange(tokens.bounds[len(wanted)])
        tokens = tokens.part(places, tokens.owners[places], len(wanted))
        counts, used = self._bags(tokens, np.ones(len(places)))
        sums, rows = self.sums(tokens, np.ones(len(places)), words), rows_in(self.keys, tokens.hashes[used])
        counts.sum_duplicates()
        counts.data /= np.repeat(np.linalg.norm(sums, axis=1).clip(1e-6), np.diff(counts.indptr))
        counts, rows = counts[:, rows < len(self.keys)], rows[rows < len(self.keys)]
        sums, wanted = unit_rows(sums), unit_rows(wanted)
        # What no sum can reach is left out, or else every row would shrink.
        errors = wanted / max(np.mean(np.sum(wanted * sums, axis=1)), 0.5) - sums
        penalty = PRIOR_TEXTS * np.mean(counts.data**2)
        fitted = self.rows.copy()
        fitted[rows] += ridge_regression(counts, errors, penalty, solver="sparse_cg", tol=0.01).T.reshape(len(rows), -1)
        return replace(self, rows=fitted)

    def _bags(self, tokens: Tokens, weights: np.ndarray) -> tuple[csr_array, np.ndarray]:
        """The weight of each word in each text, and the words' ids."""
        owners, weights = tokens.owners[tokens.is_word], weights[tokens.is_word]
        used, ids = np.unique(tokens.ids[tokens.is_word], return_inverse=True)
        weights = weights * self.weights[rows_in(self.keys, tokens.hashes[used])][ids] / np.sqrt(repeats(owners, ids))
        return bags(owners, ids, weights, (tokens.texts, len(used))), used

    def sums(self, tokens: Tokens, weights: np.ndarray, words: WordVectors) -> np.ndarray:
        """(texts, width), with these weights on the tokens."""
        counts, used = self._bags(tokens, weights)
        rows = rows_in(self.keys, tokens.hashes[used])
        is_known = rows < len(self.keys)
        vectors = np.empty((len(used), self.fallback.shape[1]), dtype=np.float32)
        vectors[is_known] = self.rows[rows[is_known]]
        # Unlike a matrix product, einsum rounds a row the same however many others there are.
        pretrained = words([tokens.words[id] for id in used[~is_known]])
        vectors[~is_known] = np.einsum("nd,dw->nw", pretrained, self.fallback[:-1]) + self.fallback[-1]
        return np.asarray(counts @ vectors)


def _blended(sums: np.ndarray, counts: np.ndarray, pretrained: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's mean state, in which its mapped pretrained vector counts as one more use; and that map."""
    known, states = pretrained[counts > 0].astype(np.float64), sums[counts > 0] / counts[counts > 0, None]
    centre = states.mean(0)
    # With few words to fit on, the map stays near a rotation, and so keeps what the pretrained vectors tell apart.
    left, _, right = np.linalg.svd(known.T @ (states - centre), full_matrices=False)
    prior = left @ right * np.linalg.norm(states - centre, axis=1).mean()
    prior[-1] = centre
    change = np.linalg.solve(known.T @ known + 3 * np.eye(known.shape[1]), known.T @ (states - known @ prior))
    fallback = (prior + change).astype(np.float32)
    return ((sums + pretrained @ fallback) / (counts[:, None] + 1)).astype(np.float32), fallback


def _taught(texts: Sequence[str], tokens: Tokens) -> Taught | None:
    """None if there is no model."""
    from kgevent.embedding.sentences import ModelUnavailable, teacher

    try:
        model = teacher()
    except ModelUnavailable as error:
        log.warning(f"{error}\nWords keep their pretrained meanings.")
        return None
    count = 1 + int(np.searchsorted(np.cumsum(list(map(len, texts))), TAUGHT_CHARACTERS))
    texts, lengths = texts[:count], np.array(list(map(len, tokens.words)))
    stride = 1 + max(map(len, texts))
    places = tokens.owners * stride + tokens.starts
    sums, counts = np.zeros((len(tokens.words), model.dim), np.float32), np.zeros(len(tokens.words))
    means = np.zeros((len(texts), model.dim), np.float32)
    with progress("Reading with the sentence model", len(texts)) as advance:
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            owners, starts, states = model.piece_states(texts[first : first + _TEXTS_AT_ONCE])
            pieces = (first + owners) * stride + starts
            within = (np.searchsorted(places, pieces, side="right") - 1).clip(0)
            is_inside = (pieces >= places[within]) & (pieces < places[within] + lengths[tokens.ids[within]])
            shares = is_inside / np.bincount(within, is_inside).clip(1)[within]
            mixing = csr_array((shares, (tokens.ids[within], np.arange(len(pieces)))), (len(sums), len(pieces)))
            sums += mixing.astype(np.float32) @ states
            counts += mixing.sum(axis=1)
            pooling = csr_array(
                (1 / np.bincount(owners)[owners], (first + owners, np.arange(len(owners)))), (len(texts), len(owners))
            )
            means += pooling.astype(np.float32) @ states
            advance(len(texts[first : first + _TEXTS_AT_ONCE]))
    return Taught(sums, counts, means) if counts.any() else None
