"""The weight of each source for a query, from how much each source has to go on and from the relation."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from kgevent.kb.forecast.history import OWN_HISTORY, SOURCES

_NO_SUPPORT = 1e-12
_PENALTY = 3.0  # on the squares of the parameters' changes, against the summed log likelihood
_ABSENT = -30.0


class Mixture:
    """Until it is fitted, the head's own history weighs as much as there is of it, and the rest as one more fact."""

    def __init__(self, relations: int) -> None:
        self._relations = relations
        self._parameters = np.zeros((1 + len(SOURCES) + relations, len(SOURCES)))
        own = [SOURCES.index(name) for name in OWN_HISTORY]
        self._parameters[0] = -np.log(len(SOURCES) - len(own))
        self._parameters[0, own] = 0
        self._parameters[np.add(own, 1), own] = 1

    def _inputs(self, supports: np.ndarray, relations: np.ndarray) -> np.ndarray:
        return np.column_stack([np.ones(len(supports)), np.log(supports + 0.01), np.eye(self._relations)[relations]])

    def weights(self, supports: np.ndarray, relations: np.ndarray) -> np.ndarray:
        logits = self._inputs(supports, relations) @ self._parameters + _ABSENT * (supports < _NO_SUPPORT)
        return np.asarray(softmax(logits, axis=1), dtype=np.float32)

    def fit(self, likelihoods: np.ndarray, supports: np.ndarray, relations: np.ndarray) -> None:
        """`likelihoods` is (queries, sources): the probability that each source gave the right answer."""
        inputs, absent = self._inputs(supports, relations), _ABSENT * (supports < _NO_SUPPORT)
        start = self._parameters.ravel()

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights = softmax(inputs @ flat.reshape(self._parameters.shape) + absent, axis=1)
            shares = weights * (likelihoods + 1e-4)  # an answer that none foresaw says little of the weights
            totals = shares.sum(axis=1, keepdims=True)
            gradient = inputs.T @ (weights - shares / totals)
            moved = flat - start
            return _PENALTY / 2 * moved @ moved - np.log(totals).sum(), gradient.ravel() + _PENALTY * moved

        best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200})
        self._parameters = best.x.reshape(self._parameters.shape)
