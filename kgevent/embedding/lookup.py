"""Events as rows of an encoder's tables: word rows for most methods, hashed features for `discrete`."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import torch
from scipy.sparse import csr_array, vstack

from kgevent.embedding.inputs import COLUMNS, qualifiers_of
from kgevent.embedding.links import GraphLinks
from kgevent.embedding.networks.slots import EventBatch
from kgevent.embedding.words.vocabulary import Bag, Vocabulary, mean_bags, word_hash
from kgevent.kb.graph import rows_of
from kgevent.records import Event
from kgevent.text.rules.generalise import action_class, acts_on, noun_class

FEATURE_SPACE = 1 << 22


@dataclass(frozen=True)
class EventRows:
    """`bags` has three rows for each event: actor, action, object."""

    bags: csr_array
    qualifiers: np.ndarray
    links: np.ndarray
    details: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.qualifiers)

    def batch(self, events: np.ndarray) -> EventBatch:
        bags = self.bags[(3 * events[:, None] + np.arange(3)).ravel()]
        arrays = [self.qualifiers, self.links] + ([] if self.details is None else [self.details])
        return EventBatch(*bag_tensors(bags), *(torch.from_numpy(array[events]) for array in arrays))


def bag_tensors(bags: csr_array) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Rows, weights and offsets."""
    return torch.from_numpy(bags.indices).long(), torch.from_numpy(bags.data), torch.from_numpy(bags.indptr).long()


@dataclass(frozen=True)
class WordLookup:
    vocabulary: Vocabulary
    links: GraphLinks | None = None

    def rows(self, events: pa.Table) -> EventRows:
        count = len(events)
        names = pa.concat_arrays([events[slot].combine_chunks() for slot in ("actor", "object")]).dictionary_encode()
        bags = vstack([self.vocabulary.phrases(names.dictionary), self.vocabulary.predicates(events["predicate"])])
        actors, objects = np.split(names.indices.to_numpy(), 2)
        order = np.stack([actors, len(names.dictionary) + np.arange(count), objects], axis=1).ravel()
        links = self.links.rows(events) if self.links else np.zeros((count, 3), dtype=np.int64)
        return EventRows(bags[order], qualifiers_of(events), links)


@dataclass(frozen=True)
class FeatureLookup:
    """The six role-tagged features of Ding et al. (2014), and the predicate, which its VerbNet class would hide."""

    hypernym_depth: int
    links: GraphLinks | None = None

    def features(self, events: pa.Table) -> Iterator[list[str]]:
        """Three lists for each event: its features, by the slot that they are filed under."""
        links = self.links.link(events)[0] if self.links else [Event()] * len(events)
        for row, linked in zip(rows_of(events.select(COLUMNS)), links, strict=True):
            actor, predicate, object, negated, modality, direction = row
            first = linked.actor_class or noun_class(actor, self.hypernym_depth)
            second = linked.object_class or noun_class(object, self.hypernym_depth)
            verb_class = action_class(predicate, acts_on(noun_class(object)))
            action = f"{modality} {negated} {verb_class} {direction}"
            yield [f"O1={first}", f"O1+P={first}|{action}"] if first else []
            yield [f"P={action}", f"V={negated} {predicate}", f"O1+P+O2={first}|{action}|{second}"]
            yield [f"O2={second}", f"P+O2={action}|{second}"] if second else []

    def rows(self, events: pa.Table) -> EventRows:
        slots = list(self.features(events))
        hashes = np.array([word_hash(feature.lower()) for slot in slots for feature in slot], dtype=np.int64)
        ends = np.cumsum([0, *map(len, slots)])
        bags = csr_array((_signs(hashes), hashes % FEATURE_SPACE, ends), shape=(len(slots), FEATURE_SPACE))
        return EventRows(bags, qualifiers_of(events), np.zeros((len(events), 3), dtype=np.int64))


def hashed_words(texts: pa.Array, dim: int) -> np.ndarray:
    """(n, dim) means of hashed words: what stands in for word vectors in `discrete`."""

    def bag(word: str) -> Bag:
        return ([word_hash(word) % dim], [1.0]) if word else ([], [])

    return mean_bags(texts, bag, dim).toarray()


def _signs(hashes: np.ndarray) -> np.ndarray:
    """Features that share a column cancel out on average."""
    return (1 - 2 * (hashes >> 31)).astype(np.float32)
