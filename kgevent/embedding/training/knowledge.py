"""KGEB: the event objective, joined with a margin loss on the graph's relation and category facts.

Both networks read the same word table and entity table, which is how the facts reach an event's vector.
"""

import numpy as np
import pyarrow as pa
import torch
from scipy.sparse import csr_array
from torch import Tensor

from kgevent.embedding.lookup import bag_tensors
from kgevent.embedding.networks.facts import FactScorer
from kgevent.embedding.networks.slots import unit
from kgevent.embedding.networks.tensor import TensorNetwork
from kgevent.embedding.training.loop import Objective
from kgevent.embedding.words.table import WordTable, unit_rows
from kgevent.kb.classes import Classes
from kgevent.kb.graph import NEWS, Fact, Graph

EVENT_SHARE = 0.4
MAX_RELATIONS = 48  # each has a full tensor; rarer ones count only in `start_entities`
RELATIONS_PER_STEP = 8
FACTS_PER_RELATION = 32
KNOWLEDGE_LENGTH = 0.85  # beside 1 for the slot's own words
IDENTITY_LENGTH = 0.5  # keeps peers apart, or "A buys B" would be "B buys A"
_CATEGORY = "category:"


def with_categories(graph: Graph) -> Graph:
    """The graph, then an entity for each class, and a fact that puts each entity in its class."""
    classes = zip(graph.entities, map(Classes(graph).of, range(len(graph.entities))), strict=True)
    facts = [Fact(entity.id, "is a", _CATEGORY + name) for entity, name in classes if name]
    return graph.extended((), facts)


def label_bags(graph: Graph, words: WordTable) -> csr_array:
    labels = [entity.label.removeprefix(_CATEGORY) for entity in graph.entities]
    return words.vocabulary.phrases(pa.array(labels, pa.string()))


def start_entities(graph: Graph, words: WordTable) -> np.ndarray:
    """(entities, dim): the words of each entity's facts, and then of its neighbours' facts. Hubs count for less.

    So an entity that training seldom draws is still placed by what the graph says about it.
    """
    table = words.with_spelling_rows()
    labels = unit_rows(label_bags(graph, words) @ table)
    relations = unit_rows(words.vocabulary.phrases(pa.array(list(graph.relations.values()), pa.string())) @ table)
    heads, kinds, tails = graph.triples.T
    own, other, kinds = np.concatenate([heads, tails]), np.concatenate([tails, heads]), np.tile(kinds, 2)
    # Each of an entity's relations counts alike, however many facts it has.
    _, group, alike = np.unique(own * len(relations) + kinds, return_inverse=True, return_counts=True)
    weights = (1 / alike[group] ** 0.75 / np.log(2 + graph.degrees[other])).astype(np.float32)
    neighbours = csr_array((weights, (own, other)), shape=(len(labels),) * 2)
    stated = csr_array((weights, (own, kinds)), shape=(len(labels), len(relations)))
    known = unit_rows(neighbours @ labels + 0.5 * (stated @ relations))
    known = unit_rows(known + 0.5 * unit_rows(neighbours @ known))
    identities = unit_rows(np.random.default_rng(0).standard_normal(labels.shape, dtype=np.float32))
    return KNOWLEDGE_LENGTH * known + IDENTITY_LENGTH * identities


class Knowledge(Objective):
    def __init__(self, events: Objective, network: TensorNetwork, graph: Graph, words: WordTable, seed: int) -> None:
        super().__init__()
        self.events, self.labels = events, label_bags(graph, words)
        self.batch_size, self.learning_rate = events.batch_size, events.learning_rate
        self.word_rate, self.link_rate = events.word_rate, events.link_rate
        self._network = [network]  # in a list, so that its parameters are listed once, under `events`
        counts = np.bincount(graph.triples[:, 1], minlength=len(graph.relations))
        from_news = np.array([id.startswith(NEWS) for id in graph.relations])
        chosen = [row for row in np.lexsort((-counts, from_news)) if counts[row]][:MAX_RELATIONS]
        self.facts = [graph.triples[graph.triples[:, 1] == row][:, ::2] for row in chosen]
        self.chances = np.sqrt(counts[chosen]) / np.sqrt(counts[chosen]).sum()
        length = 1.0 if network.normalised else words.typical_length
        self.scorer = FactScorer(len(chosen), words.dim, length, torch.Generator().manual_seed(seed))

    def prepare(self, seed: int) -> None:
        self.events.prepare(seed)

    def entity_vectors(self, rows: np.ndarray) -> Tensor:
        network, device = self._network[0], self.scorer.score.device
        words = network.slots.pool(*(part.to(device) for part in bag_tensors(self.labels[rows])))
        vectors = network.with_links(words, torch.from_numpy(1 + rows).to(device))
        return unit(vectors) if network.normalised else vectors

    def losses(self, events: np.ndarray, random: np.random.Generator) -> dict[str, Tensor]:
        losses = {name: EVENT_SHARE * loss for name, loss in self.events.losses(events, random).items()}
        if not self.facts:
            return losses
        relations = random.choice(len(self.facts), RELATIONS_PER_STEP, p=self.chances)
        true = np.stack([random.choice(self.facts[relation], FACTS_PER_RELATION) for relation in relations])
        strangers = random.integers(self.labels.shape[0], size=true.shape[:2])
        corrupt = np.where(random.integers(2, size=(*true.shape[:2], 1)) == [0, 1], strangers[..., None], true)
        pairs = np.concatenate([true, corrupt], axis=1)
        heads, tails = self.entity_vectors(pairs.ravel()).unflatten(0, pairs.shape).unbind(2)
        right, wrong = self.scorer(heads, torch.from_numpy(relations).to(heads.device), tails).chunk(2, dim=1)
        return losses | {"facts": (1 - EVENT_SHARE) * torch.relu(1 - right + wrong).mean()}
