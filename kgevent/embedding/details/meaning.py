"""What a word means in this run's news: the mean of the states that a sentence model gives it there.

A sentence model's vector is the mean of its tokens' states, so the sum of these rows comes near it, with no
transformer at encoding time. A word that the model was not shown gets a linear map of its pretrained vector.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kgevent.console import log, progress
from kgevent.embedding.details.tokens import Tokens, bags, rarity, repeats, rows_in, text_counts
from kgevent.embedding.words.table import principal_axes

WordVectors = Callable[[Sequence[str]], np.ndarray]  # from the encoder's own word table

TAUGHT_CHARACTERS = 2_000_000  # about 15 s on two cores
MAX_WORDS = 30_000
_TEXTS_AT_ONCE = 4096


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
        if teach and len(kept) and (taught := _taught(texts, tokens)):
            rows, fallback = _blended(taught[0][kept], taught[1][kept], pretrained)
        weights = np.sqrt(rarity(np.append(holders[kept], 0), tokens.texts))
        uses = weights[:-1] * holders[kept]
        mean = (uses @ rows / max(uses.sum(), 1)).astype(np.float32)
        fallback[-1] -= mean
        raw = cls(tokens.hashes[kept], rows - mean, weights, fallback)
        # The words' own axes count a little too, since a few texts have fewer axes than there are columns.
        samples = [raw.sums(tokens, np.ones(len(tokens.ids)), words), fallback[:-1]]
        axes = principal_axes(np.concatenate(samples))[:, :width]
        axes = np.pad(axes, [(0, 0), (0, width - axes.shape[1])])
        return cls(raw.keys, raw.rows @ axes, weights, fallback @ axes)

    def sums(self, tokens: Tokens, weights: np.ndarray, words: WordVectors) -> np.ndarray:
        """(texts, width), with these weights on the tokens."""
        owners, weights = tokens.owners[tokens.is_word], weights[tokens.is_word]
        used, ids = np.unique(tokens.ids[tokens.is_word], return_inverse=True)
        rows = rows_in(self.keys, tokens.hashes[used])
        is_known = rows < len(self.keys)
        vectors = np.empty((len(used), self.fallback.shape[1]), dtype=np.float32)
        vectors[is_known] = self.rows[rows[is_known]]
        # Unlike a matrix product, einsum rounds a row the same however many others there are.
        pretrained = words([tokens.words[id] for id in used[~is_known]])
        vectors[~is_known] = np.einsum("nd,dw->nw", pretrained, self.fallback[:-1]) + self.fallback[-1]
        weights = weights * self.weights[rows][ids] / np.sqrt(repeats(owners, ids))
        return np.asarray(bags(owners, ids, weights, (tokens.texts, len(used))) @ vectors)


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


def _taught(texts: Sequence[str], tokens: Tokens) -> tuple[np.ndarray, np.ndarray] | None:
    """For each word, the sum of its states in the first texts, and their number. None if there is no model."""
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
            advance(len(texts[first : first + _TEXTS_AT_ONCE]))
    return (sums, counts) if counts.any() else None
