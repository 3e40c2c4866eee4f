"""Train TransE on a graph, and score it by filtered ranking."""

import logging
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kgevent.console import progress
from kgevent.errors import KgeventError
from kgevent.kb.graph import Graph
from kgevent.kb.vectors import EntityVectors

if TYPE_CHECKING:
    from kgevent.kb.transe.model import TransE

_PASSES, _FEWEST_PASSES = 30, 8
_FEWEST_STEPS, _MOST_STEPS = 120, 12_000


@dataclass(frozen=True)
class TransESettings:
    """`epochs` are passes over the facts. By default 30: more on a tiny graph, fewer on a huge one."""

    dim: int = 100
    epochs: int | None = None
    batch_size: int = 1024
    negatives: int = 256  # random entities that a whole batch shares
    learning_rate: float = 0.1
    seed: int = 0
    device: str = "auto"

    def __post_init__(self) -> None:
        for name in ("dim", "epochs", "batch_size", "negatives", "learning_rate"):
            if (value := getattr(self, name)) is not None and not 0 < value < float("inf"):
                raise KgeventError(f"--{name.replace('_', '-')} must be above 0, not {value}.")
        if not 0 <= self.seed < 2**32:
            raise KgeventError(f"--seed must be between 0 and {2**32 - 1}, not {self.seed}.")


def fit_transe(graph: Graph | Iterable[Sequence[str]], settings: TransESettings | None = None) -> EntityVectors:
    """Vectors for a graph, or for (head, relation, tail) tuples, in the order of `graph.entities`.

    An entity that is in no fact keeps its small random start.
    """
    graph, settings = graph if isinstance(graph, Graph) else Graph.of(facts=graph), settings or TransESettings()
    if len(graph.triples):
        model = _trained(graph.triples, len(graph.entities), len(graph.relations), settings)
        tables = (model.entity_representations[0], model.relation_representations[0])
        entities, relations = (table(None).detach().cpu().numpy() for table in tables)
    else:
        entities = np.random.default_rng(settings.seed).normal(0, 0.03, (len(graph.entities), settings.dim))
        relations = np.zeros((2 * len(graph.relations), settings.dim))
    forward, reciprocals = np.split(relations.astype(np.float32), 2)
    return EntityVectors(graph.entities, entities.astype(np.float32), graph.relations, forward, reciprocals)


def evaluate_transe(splits: dict[str, list[tuple[str, ...]]], split: str, settings: TransESettings) -> dict[str, float]:
    """Train on `splits["train"]`, then rank each head and tail of `split` among all entities, less other true answers.

    A triple with an entity that training never saw is ranked too, so it counts against the score.
    """
    from kgevent.kb.transe.model import filtered_ranks, with_reciprocals

    graph = Graph.of(facts=(triple for triples in splits.values() for triple in triples))
    bounds = np.cumsum([len(triples) for triples in splits.values()])
    parts = dict(zip(splits, np.split(graph.triples, bounds[:-1]), strict=True))
    sizes = len(graph.entities), len(graph.relations)
    model = _trained(parts["train"], *sizes, settings)
    ranks = filtered_ranks(model, with_reciprocals(parts[split], *sizes), with_reciprocals(graph.triples, *sizes))
    return rank_scores(ranks)


def rank_scores(ranks: np.ndarray) -> dict[str, float]:
    scores = {"mrr": 1 / ranks, **{f"hits_at_{k}": ranks <= k for k in (1, 3, 10)}}
    return {name: round(float(values.mean()), 4) for name, values in scores.items()}


def _trained(triples: np.ndarray, entities: int, relations: int, settings: TransESettings) -> "TransE":
    from kgevent.device import pick_device
    from kgevent.kb.transe.model import Batches, SharedNegativesLoop, TransE, with_reciprocals

    device, facts = pick_device(settings.device), with_reciprocals(triples, entities, relations)
    steps = math.ceil(facts.num_triples / settings.batch_size)
    passes = settings.epochs or max(_FEWEST_STEPS // steps, _FEWEST_PASSES, min(_PASSES, _MOST_STEPS // steps))
    with _contained():
        model = TransE(facts, settings.dim, settings.seed).to(device)
        batches = Batches(facts, settings.batch_size, settings.negatives, passes)
        with progress("TransE", len(batches)) as advance:
            SharedNegativesLoop(model, batches, settings.learning_rate, advance).run()
    return model


@contextmanager
def _contained() -> Iterator[None]:
    """PyKEEN logs at INFO and seeds the global generators. Leave the caller's as they were."""
    import torch

    logger = logging.getLogger("pykeen")
    level, python_state, numpy_state = logger.level, random.getstate(), np.random.get_state()
    logger.setLevel(logging.ERROR)
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        logger.setLevel(level)
        random.setstate(python_state)
        np.random.set_state(numpy_state)
