"""A sample of the event vectors, laid out in two dimensions."""

from collections import Counter
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.preprocessing import minmax_scale, normalize

COLOURED = 8  # the most frequent types
FEWEST = 10
NEIGHBOURS = 5
GRID = 72, 56  # columns and rows. Each point has a cell of its own, so that none hides another.


def vector_map(name: str, vectors: np.ndarray) -> dict[str, Any] | None:
    """A cell, and the nearest others by cosine, for each row. None if there are too few different vectors."""
    if len(np.unique(vectors, axis=0)) < FEWEST:
        return None
    vectors = normalize(vectors)
    reduced = PCA(min(30, *vectors.shape), random_state=0).fit_transform(vectors)
    layout = TSNE(perplexity=min(30, len(vectors) / 4), max_iter=400, angle=0.9, init="random", random_state=0)
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -np.inf)
    return {
        "name": name,
        "dim": vectors.shape[1],
        "cells": _cells(minmax_scale(layout.fit_transform(reduced))),
        "nearest": np.argsort(-cosines, axis=1, kind="stable")[:, :NEIGHBOURS].tolist(),
    }


def _cells(places: np.ndarray) -> list[list[int]]:
    """Each place, from 0 to 1, takes the nearest cell that is still free."""
    cells = np.argwhere(np.ones(GRID))
    taken: dict[int, None] = {}
    for nearest in KDTree(cells).query(places * np.subtract(GRID, 1), k=len(places))[1].tolist():
        taken[next(cell for cell in nearest if cell not in taken)] = None
    return cells[list(taken)].tolist()


def map_points(events: list[dict[str, Any]]) -> dict[str, Any]:
    """What the maps of all methods share. `names` are more words by which a search finds the event."""
    types = Counter(event["type"] for event in events if event["type"])
    return {
        "grid": GRID,
        "types": [type for type, _ in types.most_common(COLOURED)],
        "points": [{name: event[name] for name in ("type", "direction", "pieces", "names")} for event in events],
    }
