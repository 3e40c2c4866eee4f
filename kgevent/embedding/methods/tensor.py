"""`ntn` and `kgeb`: the neural tensor network, trained on events alone or with the graph's facts."""

from typing import Any

import numpy as np

from kgevent.device import pick_device
from kgevent.embedding.links import GraphLinks
from kgevent.embedding.lookup import EventRows, WordLookup
from kgevent.embedding.methods.base import FitInputs, Fitted, VectorMethod, fill, fill_words, table_shape
from kgevent.embedding.networks.tensor import TensorNetwork
from kgevent.embedding.sample import Sample
from kgevent.embedding.settings import EmbedSettings
from kgevent.embedding.training import contrastive, knowledge, margin
from kgevent.embedding.training.loop import Checkpoint, Objective, Trainer
from kgevent.embedding.words.table import WordTable
from kgevent.kb.vectors import EntityVectors


class NeuralTensor(VectorMethod):
    NETWORK = TensorNetwork
    DIM, LEAST_DIM, NETWORK_SHARE = 768, 6, 1 / 4
    OPTIONS = ("objective", "rank", "epochs")

    def fit(self, inputs: FitInputs) -> Fitted:
        settings, words, sample, checkpoint = inputs.settings, inputs.words, inputs.sample, inputs.checkpoint
        network, arguments = _tensor_network(settings, words, link_rows=1)
        lookup = WordLookup(words.vocabulary)
        objective = _event_objective(settings, words, sample, network, lookup.rows(sample.events))
        return Fitted(
            network, arguments, lookup, settings.width, _train(settings, sample, objective, network, checkpoint)
        )


class KnowledgeTensor(NeuralTensor):
    READS = frozenset({"words", "facts"})
    WHOLE_GRAPH_FACTS = 200_000

    def fit(self, inputs: FitInputs) -> Fitted:
        settings, words, sample, checkpoint = inputs.settings, inputs.words, inputs.sample, inputs.checkpoint
        graphs = inputs.graphs
        graph, count = knowledge.with_categories(graphs.facts), len(graphs.facts.entities)
        network, arguments = _tensor_network(settings, words, link_rows=1 + len(graph.entities))
        if network.normalised:  # as published, an entity is its words and nothing more
            fill(network.slots.links[1:], knowledge.start_entities(graph, words))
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
    arguments: dict[str, Any] = {**table_shape(words), **shape, "normalised": settings.objective != "margin"}
    network = TensorNetwork(**arguments)
    fill_words(network.slots, words)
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
