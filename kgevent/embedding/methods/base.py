"""The contract of a vector method."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import torch
from torch import nn

from kgevent.embedding.lookup import FeatureLookup, WordLookup
from kgevent.embedding.networks.slots import Slots
from kgevent.embedding.sample import Sample
from kgevent.embedding.settings import EmbedSettings
from kgevent.embedding.training.loop import Checkpoint
from kgevent.embedding.words.table import WordTable
from kgevent.kb.graph import Graph


@dataclass(frozen=True)
class Graphs:
    names: Graph  # what events are linked to
    facts: Graph  # what is learnt: those entities or a part of them, and what the news adds


@dataclass(frozen=True)
class FitInputs:
    """All that a method may learn from, none of it later than the cut-off. `words` and `graphs` are made on use."""

    settings: EmbedSettings
    sample: Sample
    hypernym_depth: int
    checkpoint: Checkpoint | None
    get_words: Callable[[], WordTable]
    get_names: Callable[[], Graph | None]  # the graph that the run is linked to, if it is
    get_graphs: Callable[[], Graphs]

    @cached_property
    def words(self) -> WordTable:
        return self.get_words()

    @cached_property
    def graphs(self) -> Graphs:
        return self.get_graphs()


@dataclass(frozen=True)
class Fitted:
    """`module` is a `NETWORK(**arguments)`, so `arguments` must be JSON values. `lookup` makes its batches."""

    module: nn.Module
    arguments: dict[str, Any]
    lookup: WordLookup | FeatureLookup
    dim: int
    losses: list[dict[str, float]] = field(default_factory=list)


class VectorMethod:
    """Fits a torch module that maps an `EventBatch` to (n, dim). A module that reads words keeps them in `slots`."""

    NETWORK: ClassVar[type[nn.Module]]
    DIM: ClassVar[int | None] = None  # the default of --dim; None stands for the word table's
    LEAST_DIM: ClassVar[int] = 1
    # Any of: "words"; "names", the run's graph if it has one; "facts", that graph with what the news adds to it;
    # "text", if `read` gives the vector of a whole text, so that events are not looked for.
    READS: ClassVar[frozenset[str]] = frozenset({"words"})
    # The share of --dim that is the network's, if modifiers, types, amounts and whole texts are to fill the rest.
    NETWORK_SHARE: ClassVar[float] = 1.0
    OPTIONS: ClassVar[tuple[str, ...]] = ()  # those that it takes of objective, rank and epochs
    # Of a graph with more facts than this, and than there are events, only the part that the news touches is learnt.
    WHOLE_GRAPH_FACTS: ClassVar[int] = 5_000

    def fit(self, inputs: FitInputs) -> Fitted:
        raise NotImplementedError

    def read(self, encoder: Any, texts: list[str]) -> np.ndarray:
        raise NotImplementedError


def table_shape(words: WordTable) -> dict[str, Any]:
    """The arguments of a `Slots` for this table."""
    return {"word_rows": words.vocabulary.size, "word_dim": words.dim}


def fill_words(slots: Slots, words: WordTable) -> None:
    fill(slots.words, words.with_spelling_rows())


def fill(weights: torch.Tensor, values: np.ndarray) -> None:
    np.copyto(weights.detach().numpy(), values)
