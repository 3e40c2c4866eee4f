"""Counts of the facts of earlier periods, in which recent ones weigh most."""

import numpy as np
from scipy.sparse import csr_array

SOURCES = ("same fact, lately", "same fact", "same pair, lately", "same pair", "pair and relation", "relation, lately",
           "relation", "neighbours", "TransE", "TransE and pair", "TransE and lately")  # fmt: skip
OWN_HISTORY = ("same fact, lately", "same fact", "pair and relation")
_QUICK, _SLOW = 7.0, 0.3  # powers of the decay


class History:
    def __init__(self, facts: np.ndarray, period: int, sizes: tuple[int, int], decay: float) -> None:
        entities, self._relations = sizes
        heads, relations, tails, periods = facts.T
        quick, slow = ((decay ** (power * (period - 1 - periods))).astype(np.float32) for power in (_QUICK, _SLOW))

        def counts(rows: np.ndarray, size: int) -> list[csr_array]:
            return [csr_array((weights, (rows, tails)), shape=(size, entities)) for weights in (quick, slow)]

        self._of_query = counts(heads * self._relations + relations, entities * self._relations)
        self._of_pair = [pairs + pairs.T / 2 for pairs in counts(heads, entities)]
        self._of_relation = [table.toarray() for table in counts(relations, self._relations)]
        self._lately = self._of_pair[0].sum(axis=0)

    def sources(self, heads: np.ndarray, relations: np.ndarray, learnt: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(SOURCES, queries, entities) probabilities, and (queries, SOURCES) how much each has to go on.

        `learnt` is TransE's probability of each entity.
        """
        same_fact = [table[heads * self._relations + relations].toarray() for table in self._of_query]
        same_pair = [table[heads].toarray() for table in self._of_pair]
        of_relation = [table[relations] for table in self._of_relation]
        suits = of_relation[1] / (self._of_relation[1].sum(axis=0) + 1)  # how much of an entity's role this is
        near = self._of_pair[1][heads]
        neighbours = (near.multiply(1 / (self._of_pair[1].sum(axis=1) + 1)) @ self._of_pair[1]).toarray() * suits
        with_transe = [learnt, learnt * (same_pair[0] + same_pair[1] / 10), learnt * self._lately]
        sources = np.stack([*same_fact, *same_pair, same_pair[1] * suits, *of_relation, neighbours, *with_transe])
        totals = sources.sum(axis=2, keepdims=True)
        sources /= totals.clip(1e-30)
        return sources, totals[:, :, 0].T


def decayed_counts(facts: np.ndarray, queries: np.ndarray, sizes: tuple[int, int], decay: float) -> np.ndarray:
    """The baseline's (queries, entities) scores: the head's own history of the relation, then the relation's."""
    (entities, count), (heads, relations, tails, periods) = sizes, facts.T
    weights = decay ** (periods.max() - periods)
    own = csr_array((weights, (heads * count + relations, tails)), shape=(entities * count, entities))
    general = csr_array((weights, (relations, tails)), shape=(count, entities)).toarray()
    general /= general.sum(axis=1, keepdims=True).clip(1e-30)
    return np.asarray(own[queries[:, 0] * count + queries[:, 1]].toarray() + general[queries[:, 1]])
