"""`transe` and `multichannel`: each slot as its words, with the TransE vector of what it links to."""

import numpy as np
import torch

from kgevent.embedding.links import GraphLinks
from kgevent.embedding.lookup import WordLookup
from kgevent.embedding.methods.base import FitInputs, Fitted, VectorMethod, fill, fill_words, table_shape
from kgevent.embedding.networks.pooled import GraphChannels
from kgevent.embedding.training import knowledge
from kgevent.embedding.words.table import unit_rows
from kgevent.kb.graph import Graph
from kgevent.kb.transe import TransESettings, fit_transe


class TransEChannel(VectorMethod):
    NETWORK = GraphChannels
    DIM, LEAST_DIM, NETWORK_SHARE = 876, 3, 300 / 876
    READS = frozenset({"words", "facts"})
    CHANNELS = 1

    def fit(self, inputs: FitInputs) -> Fitted:
        settings, words, graphs = inputs.settings, inputs.words, inputs.graphs
        graph, channels = graphs.facts, self.CHANNELS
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
        arguments = table_shape(words) | {"link_rows": len(table), "channels": channels, "dim": settings.width}
        module = GraphChannels(**arguments)
        fill_words(module.slots, words)
        module.slots.start_qualifiers(torch.from_numpy(axes).T)
        fill(module.slots.links, table)
        fill(module.word_map, word_map)
        return Fitted(
            module, arguments, WordLookup(words.vocabulary, GraphLinks(graphs.names, vectors)), settings.width
        )


class Multichannel(TransEChannel):
    """The link, its context and the words side by side (Deng et al., 2019)."""

    DIM, LEAST_DIM, NETWORK_SHARE = 1152, 9, 1 / 2
    CHANNELS = 3


def _contexts(graph: Graph, entities: np.ndarray) -> np.ndarray:
    """Row for row with the link table: the mean of an entity's neighbours, or of the entities that a relation joins."""
    neighbours = graph.adjacency()
    joined = np.zeros((len(graph.relations), entities.shape[1]), np.float32)
    np.add.at(joined, graph.triples[:, 1], entities[graph.triples[:, 0]] + entities[graph.triples[:, 2]])
    joined /= np.maximum(1, 2 * np.bincount(graph.triples[:, 1], minlength=len(joined)))[:, None]
    around = neighbours @ entities / np.maximum(1, neighbours.sum(1))[:, None]
    return np.concatenate([np.zeros((1, entities.shape[1]), np.float32), around, joined, joined])
