"""A sample of the event vectors, laid out in two dimensions."""

from collections import Counter
from typing import Any

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.preprocessing import minmax_scale, normalize

COLOURED = 8  # the most frequent verbs
FEWEST = 10


def vector_map(name: str, events: list[dict[str, Any]], vectors: np.ndarray) -> dict[str, Any] | None:
    """None if there are too few different vectors to lay out."""
    if len(np.unique(vectors, axis=0)) < FEWEST:
        return None
    reduced = PCA(min(30, *vectors.shape), random_state=0).fit_transform(normalize(vectors))
    layout = TSNE(perplexity=min(30, len(vectors) / 4), max_iter=400, angle=0.9, init="random", random_state=0)
    places = minmax_scale(layout.fit_transform(reduced)).astype(float).round(4).tolist()
    return {
        "name": name,
        "dim": vectors.shape[1],
        "verbs": [verb for verb, _ in Counter(event["verb"] for event in events).most_common(COLOURED)],
        "points": [
            {"x": x, "y": y, "verb": event["verb"], "direction": event["direction"], "pieces": event["pieces"]}
            for (x, y), event in zip(places, events, strict=True)
        ],
    }
