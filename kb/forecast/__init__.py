"""Which entity will be the tail of a head and a relation? A mixture of what `history` counts and what TransE learnt.

Each source gives every entity a probability. `mixture` weighs the sources by how much each has to go on, with weights
that are fitted on the latest periods, as they looked from the periods before them.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from kgevent.kb.forecast.history import History
from kgevent.kb.forecast.mixture import Mixture
from kgevent.kb.graph import Entity, Graph
from kgevent.kb.transe import TransESettings, fit_transe

DECAY = 0.93  # of a fact's weight, each period
_QUERIES_AT_ONCE = 128
_EPOCHS, _FEWEST_STEPS = 8, 120
_FITTING_SHARE, _MOST_FITTED, _FEWEST_FITTED = 0.1, 6000, 200  # the latest facts, on which the weights are fitted


class Forecaster:
    """`facts` has the columns head, relation, tail and period. `sizes` counts the entities and the relations.

    Given the one `relation` that will be asked, the weights are fitted for that alone.
    """

    def __init__(
        self, facts: np.ndarray, sizes: tuple[int, int], settings: TransESettings, relation: int | None = None
    ) -> None:
        self._sizes = sizes
        facts = facts[np.argsort(facts[:, 3], kind="stable")]
        like = facts if relation is None else facts[facts[:, 1] == relation]
        count = min(_MOST_FITTED, int(_FITTING_SHARE * len(like)))
        self._mixture = Mixture(sizes[1])
        if count >= _FEWEST_FITTED and (first := like[-count, 3]) > like[0, 3]:
            self._fit_transe(facts[facts[:, 3] < first, :3], settings)
            self._fit_mixture(facts, like[like[:, 3] >= first][-2 * _MOST_FITTED :])
        self._fit_transe(facts[:, :3], settings)

    def _fit_transe(self, triples: np.ndarray, settings: TransESettings) -> None:
        entities, relations = (range(size) for size in self._sizes)
        graph = Graph.of_rows([Entity(str(row)) for row in entities], dict.fromkeys(map(str, relations), ""), triples)
        self._vectors = fit_transe(graph, replace(settings, epochs=settings.epochs or _epochs(len(triples), settings)))

    def _fit_mixture(self, facts: np.ndarray, held: np.ndarray) -> None:
        parts = [
            (sources[:, np.arange(len(asked)), asked[:, 2]].T, supports, asked[:, 1])
            for asked, sources, supports in self._sources(facts, held)
        ]
        self._mixture.fit(*map(np.concatenate, zip(*parts, strict=True)))

    def _sources(self, facts: np.ndarray, queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        for period in np.unique(queries[:, 3]):
            history = History(facts[facts[:, 3] < period], period, self._sizes, DECAY)
            due = queries[queries[:, 3] == period]
            for asked in np.split(due, range(_QUERIES_AT_ONCE, len(due), _QUERIES_AT_ONCE)):
                heads, relations = asked[:, 0], asked[:, 1]
                learnt = softmax(self._vectors.scores(heads, relations), axis=1)
                yield asked, *history.sources(heads, relations, learnt)

    def probabilities(self, facts: np.ndarray, queries: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Batches of `queries`, each with (queries, entities) probabilities from the `facts` of earlier periods."""
        for asked, sources, supports in self._sources(facts, queries):
            yield asked, np.einsum("qs,sqe->qe", self._mixture.weights(supports, asked[:, 1]), sources)


def _epochs(facts: int, settings: TransESettings) -> int:
    """Fewer than for link prediction: TransE only adds to what the counts say."""
    return max(_EPOCHS, _FEWEST_STEPS // math.ceil(2 * max(facts, 1) / settings.batch_size))
