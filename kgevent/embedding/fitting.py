"""Fit each method on a sample of events."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import nn

from kgevent.device import pick_device
from kgevent.embedding.links import GraphLinks
from kgevent.embedding.lookup import EventRows, FeatureLookup, WordLookup
from kgevent.embedding.networks.pooled import GraphChannels, HashedFeatures, MeanWords
from kgevent.embedding.networks.slots import Slots
from kgevent.embedding.networks.tensor import TensorNetwork
from kgevent.embedding.sample import Sample
from kgevent.embedding.settings import EmbedSettings
from kgevent.embedding.training import contrastive, knowledge, margin
from kgevent.embedding.training.loop import Checkpoint, Objective, Trainer
from kgevent.embedding.words.table import WordTable, unit_rows
from kgevent.errors import KgeventError
from kgevent.kb.graph import Graph
from kgevent.kb.transe import TransESettings, fit_transe
from kgevent.kb.vectors import EntityVectors


@dataclass(frozen=True)
class Fitted:
    module: nn.Module
    arguments: dict[str, Any]  # of the module's class
    lookup: WordLookup | FeatureLookup
    dim: int
    losses: list[dict[str, float]] = field(default_factory=list)


@dataclass(frozen=True)
class Graphs:
    names: Graph  # what events are linked to
    facts: Graph  # what is learnt: those entities or a part of them, and what the news adds


def fit_discrete(settings: EmbedSettings, hypernym_depth: int, graph: Graph | None) -> Fitted:
    module = HashedFeatures(settings.width)
    nn.init.ones_(module.scale)
    lookup = FeatureLookup(hypernym_depth, GraphLinks(graph) if graph else None)
    return Fitted(module, {"dim": settings.width}, lookup, settings.width)


def fit_words(settings: EmbedSettings, words: WordTable) -> Fitted:
    if settings.width > words.dim:
        raise KgeventError(
            f"The word vectors have {words.dim} dimensions, so --dim can't be {settings.dim}. Give fewer."
        )
    words = words.narrowed(settings.width or words.dim)
    module = MeanWords(**_table_shape(words))
    _fill_words(module.slots, words)
    module.slots.start_marks(torch.from_numpy(words.axes(words.verb_rows)).T)
    return Fitted(module, _table_shape(words), WordLookup(words.vocabulary), words.dim)


def fit_channels(settings: EmbedSettings, words: WordTable, graphs: Graphs) -> Fitted:
    """`transe` and `multichannel`."""
    graph, channels = graphs.facts, 1 if settings.method == "transe" else 3
    width = settings.width // (3 * channels)
    vectors = fit_transe(graph, TransESettings(width, seed=settings.seed, device=settings.device))
    entities = unit_rows(vectors.entities) * (graph.degrees > 0)[:, None]  # with no fact, a vector is only noise
    relations = unit_rows(vectors.relations)
    table = np.concatenate([np.zeros((1, width), np.float32), entities, relations, -relations])
    axes = words.axes(np.arange(len(words.keys)))[:, :width]
    word_map = np.pad(axes, [(0, 0), (0, width - axes.shape[1])])
    if channels == 1:
        labels = unit_rows(knowledge.label_bags(graph, words) @ words.with_spelling_rows())
        left, _, right = np.linalg.svd((labels @ word_map).T @ entities)
        word_map = word_map @ left @ right  # the rotation that takes labels nearest their entities
    else:
        table = np.concatenate([table, _contexts(graph, entities)], axis=1)
    arguments = _table_shape(words) | {"link_rows": len(table), "channels": channels, "dim": settings.width}
    module = GraphChannels(**arguments)
    _fill_words(module.slots, words)
    module.slots.start_marks(torch.from_numpy(axes).T)
    _fill(module.slots.links, table)
    _fill(module.word_map, word_map)
    return Fitted(module, arguments, WordLookup(words.vocabulary, GraphLinks(graphs.names, vectors)), settings.width)


def _contexts(graph: Graph, entities: np.ndarray) -> np.ndarray:
    """Row for row with the link table: the mean of an entity's neighbours, or of the entities that a relation joins."""
    neighbours = graph.adjacency()
    joined = np.zeros((len(graph.relations), entities.shape[1]), np.float32)
    np.add.at(joined, graph.triples[:, 1], entities[graph.triples[:, 0]] + entities[graph.triples[:, 2]])
    joined /= np.maximum(1, 2 * np.bincount(graph.triples[:, 1], minlength=len(joined)))[:, None]
    around = neighbours @ entities / np.maximum(1, neighbours.sum(1))[:, None]
    return np.concatenate([np.zeros((1, entities.shape[1]), np.float32), around, joined, joined])


def fit_tensor(settings: EmbedSettings, words: WordTable, sample: Sample, checkpoint: Checkpoint | None) -> Fitted:
    """`ntn`."""
    network, arguments = _tensor_network(settings, words, link_rows=1)
    lookup = WordLookup(words.vocabulary)
    objective = _event_objective(settings, words, sample, network, lookup.rows(sample.events))
    return Fitted(network, arguments, lookup, settings.width, _train(settings, sample, objective, network, checkpoint))


def fit_kgeb(
    settings: EmbedSettings, words: WordTable, sample: Sample, graphs: Graphs, checkpoint: Checkpoint | None
) -> Fitted:
    graph, count = knowledge.with_categories(graphs.facts), len(graphs.facts.entities)
    network, arguments = _tensor_network(settings, words, link_rows=1 + len(graph.entities))
    if network.normalised:  # as published, an entity is its words and nothing more
        _fill(network.slots.links[1:], knowledge.start_entities(graph, words))
    learnt = np.zeros((count, words.dim), np.float32)
    vectors = EntityVectors(graphs.facts.entities, learnt, {}, learnt[:0])
    lookup = WordLookup(words.vocabulary, GraphLinks(graphs.names, vectors))
    events = _event_objective(settings, words, sample, network, lookup.rows(sample.events))
    objective = knowledge.Knowledge(events, network, graph, words, settings.seed)
    network.slots.words.requires_grad_(True)
    losses = _train(settings, sample, objective, network, checkpoint)
    learnt[:] = objective.entity_vectors(np.arange(count)).detach().numpy()
    return Fitted(network, arguments, lookup, settings.width, losses)


def _tensor_network(settings: EmbedSettings, words: WordTable, link_rows: int) -> tuple[TensorNetwork, dict[str, Any]]:
    shape: dict[str, Any] = {"dim": settings.width, "rank": settings.rank, "link_rows": link_rows}
    arguments: dict[str, Any] = {**_table_shape(words), **shape, "normalised": settings.objective != "margin"}
    network = TensorNetwork(**arguments)
    _fill_words(network.slots, words)
    return network, arguments


def _event_objective(
    settings: EmbedSettings, words: WordTable, sample: Sample, network: TensorNetwork, rows: EventRows
) -> Objective:
    if settings.objective == "margin":
        return margin.Margin(network, rows, words, settings.seed)
    contrastive.start_network(network, words, settings.seed)
    return contrastive.Contrastive(network, rows, sample.events["group"].to_numpy(), words)


def _train(
    settings: EmbedSettings, sample: Sample, objective: Objective, network: TensorNetwork, checkpoint: Checkpoint | None
) -> list[dict[str, float]]:
    count = len(sample.events)
    epochs = margin.MAX_EPOCHS if settings.objective == "margin" else contrastive.default_epochs(count)
    trainer = Trainer(objective.to(pick_device(settings.device)), count, settings.seed, checkpoint)
    losses = trainer.run(settings.epochs or epochs)
    objective.cpu()
    network.requires_grad_(True)
    return losses


def _table_shape(words: WordTable) -> dict[str, Any]:
    return {"word_rows": words.vocabulary.size, "word_dim": words.dim}


def _fill_words(slots: Slots, words: WordTable) -> None:
    _fill(slots.words, words.with_spelling_rows())


def _fill(weights: torch.Tensor, values: np.ndarray) -> None:
    np.copyto(weights.detach().numpy(), values)
