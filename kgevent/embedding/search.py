"""Exact cosine search over a run's stored vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kgevent.store import files

_CANDIDATES = 20  # for each result wanted, and how fast they grow when most are copies


class VectorSearch:
    """One shard is mapped at a time, so memory doesn't grow with the vectors."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        lengths = [np.sqrt(np.einsum("nd,nd->n", vectors, vectors)) for vectors in map(files.read_array, paths)]
        self._starts = np.cumsum([0, *map(len, lengths)])
        self._lengths = np.maximum(np.concatenate(lengths), 1e-12)

    def nearest(self, query: np.ndarray, count: int) -> list[tuple[int, int, float]]:
        """(shard, row, cosine) of the nearest distinct vectors. Of equal ones, the first stored is kept."""
        query = query / max(np.linalg.norm(query), 1e-12)
        cosines = np.concatenate([self._vectors(shard) @ query for shard in range(len(self._paths))]) / self._lengths
        cosines, tried = cosines.round(5), count  # rounded, so that equal vectors tie
        while True:
            tried *= _CANDIDATES
            least = np.partition(cosines, -tried)[-tried] if tried < len(cosines) else -np.inf
            rows = np.flatnonzero(cosines >= least)
            found = self._distinct(rows[np.argsort(-cosines[rows], kind="stable")], count)
            if len(found) == count or len(rows) == len(cosines):
                return [(shard, row, float(cosines[self._starts[shard] + row])) for shard, row in found]

    def _vectors(self, shard: int) -> np.ndarray:
        return np.asarray(files.read_array(self._paths[shard], verify=False))  # opening verified it

    def _distinct(self, rows: np.ndarray, count: int) -> list[tuple[int, int]]:
        shards = np.searchsorted(self._starts, rows, side="right") - 1
        found: dict[bytes, tuple[int, int]] = {}
        mapped = -1
        for shard, row in zip(shards.tolist(), (rows - self._starts[shards]).tolist(), strict=True):
            if shard != mapped:
                mapped, vectors = shard, self._vectors(shard)
            found.setdefault(vectors[row].tobytes(), (shard, row))
            if len(found) == count:
                break
        return list(found.values())
