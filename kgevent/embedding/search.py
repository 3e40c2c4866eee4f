"""Exact cosines between a query and a run's stored vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kgevent.store import files


class VectorSearch:
    """One shard is mapped at a time, so memory doesn't grow with the vectors. `starts` has each one's first row."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self.starts = np.cumsum([0, *(len(files.read_array(path, verify=False)) for path in paths)])
        self._lengths: dict[tuple[int, int | None, int | None], np.ndarray] = {}
        self._verified: set[int] = set()

    def shard_of(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, rows, side="right") - 1

    def vectors(self, shard: int) -> np.ndarray:
        vectors = files.read_array(self._paths[shard], verify=shard not in self._verified)
        self._verified.add(shard)
        return np.asarray(vectors)

    def cosines(self, query: np.ndarray, among: np.ndarray | None = None, columns: slice = slice(None)) -> np.ndarray:
        """With each vector, in these `columns`; -inf where the mask `among` leaves it out. Equal vectors tie."""
        query = query[columns] / max(np.linalg.norm(query[columns]), 1e-12)
        cosines = np.full(self.starts[-1], -np.inf, dtype=np.float32)
        for shard, (first, last) in enumerate(zip(self.starts, self.starts[1:], strict=False)):
            if among is None or among[first:last].any():
                vectors, key = self.vectors(shard)[:, columns], (shard, columns.start, columns.stop)
                if key not in self._lengths:
                    self._lengths[key] = np.sqrt(np.einsum("nd,nd->n", vectors, vectors)).clip(1e-12)
                cosines[first:last] = (vectors @ query / self._lengths[key]).round(5)
        return cosines if among is None else np.where(among, cosines, -np.inf)


def highest(scores: np.ndarray, count: int) -> np.ndarray:
    """The rows of the `count` highest finite scores, and of any that tie with them; highest first, then in order."""
    least = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    rows = np.flatnonzero((scores >= least) & np.isfinite(scores))
    return rows[np.argsort(-scores[rows], kind="stable")]
