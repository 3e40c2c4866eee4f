"""Fit each method on a sample of events."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import nn

from kgevent.device import pick_device
from kgevent.embedding.links import GraphLinks
from kgevent.embedding.lookup import FeatureLookup, WordLookup
from kgevent.embedding.networks.pooled import HashedFeatures, MeanWords
from kgevent.embedding.networks.slots import Slots
from kgevent.embedding.networks.tensor import TensorNetwork
from kgevent.embedding.sample import Sample
from kgevent.embedding.settings import EmbedSettings
from kgevent.embedding.training import contrastive, margin
from kgevent.embedding.training.loop import Checkpoint, Objective, Trainer
from kgevent.embedding.words.table import WordTable
from kgevent.errors import KgeventError


@dataclass(frozen=True)
class Fitted:
    module: nn.Module
    arguments: dict[str, Any]  # of the module's class
    lookup: WordLookup | FeatureLookup
    dim: int
    losses: list[dict[str, float]] = field(default_factory=list)


def fit_discrete(dim: int, hypernym_depth: int, links: GraphLinks | None) -> Fitted:
    module = HashedFeatures(dim)
    nn.init.ones_(module.scale)
    return Fitted(module, {"dim": dim}, FeatureLookup(hypernym_depth, links), dim)


def fit_words(words: WordTable, dim: int | None) -> Fitted:
    if dim and dim > words.dim:
        raise KgeventError(f"The word vectors have {words.dim} dimensions, so --dim can't be {dim}. Give fewer.")
    words = words.narrowed(dim or words.dim)
    arguments = table_shape(words)
    module = MeanWords(**arguments)
    fill_words(module.slots, words)
    module.slots.start_marks(torch.from_numpy(words.axes(words.verb_rows)).T[:64].flip(0)[:4])
    return Fitted(module, arguments, WordLookup(words.vocabulary), words.dim)


def fit_tensor(sample: Sample, words: WordTable, settings: EmbedSettings, checkpoint: Checkpoint | None) -> Fitted:
    arguments = table_shape(words) | {"dim": settings.dim, "rank": settings.rank}
    arguments["normalised"] = settings.objective != "margin"
    network, lookup = TensorNetwork(**arguments), WordLookup(words.vocabulary)
    fill_words(network.slots, words)
    rows = lookup.rows(sample.events)
    objective: Objective
    if settings.objective == "margin":
        objective, epochs = margin.Margin(network, rows, words, settings.seed), margin.MAX_EPOCHS
    else:
        contrastive.start_network(network, words, settings.seed)
        objective = contrastive.Contrastive(network, rows, sample.events["group"].to_numpy(), words)
        epochs = contrastive.default_epochs(len(rows))
    trainer = Trainer(objective.to(pick_device(settings.device)), len(rows), settings.seed, checkpoint)
    losses = trainer.run(settings.epochs or epochs)
    return Fitted(network.cpu().requires_grad_(True), arguments, lookup, arguments["dim"], losses)


def table_shape(words: WordTable) -> dict[str, Any]:
    return {"word_rows": words.vocabulary.size, "word_dim": words.dim}


def fill_words(slots: Slots, words: WordTable) -> None:
    np.copyto(slots.words.detach().numpy(), words.with_spelling_rows())
