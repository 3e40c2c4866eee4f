"""Encoders that only add or concatenate what they look up."""

import torch
from torch import Tensor, nn

from kgevent.embedding.networks.slots import QUALIFIERS, EventBatch, Slots, parameter, unit

WORD_SHARE = 0.5  # beside a linked entity: "Norvale's profit" and "Norvale's loss" link alike, and must stay apart


class MeanWords(nn.Module):
    """The mean of the three slots' word vectors, blind to roles: the baseline WB of Ding et al. (2015)."""

    def __init__(self, word_rows: int, word_dim: int) -> None:
        super().__init__()
        self.slots = Slots(word_rows, word_dim)

    def forward(self, batch: EventBatch) -> Tensor:
        return self.slots.qualified(self.slots(batch), batch.qualifiers).mean(1)


class HashedFeatures(nn.Module):
    """Sparse features, hashed into all columns but the first five, which hold the qualifiers."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.scale = parameter(dim)

    def forward(self, batch: EventBatch) -> Tensor:
        bounds = batch.offsets[::3]
        events = torch.repeat_interleave(bounds.diff())
        counts = batch.qualifiers.new_zeros(len(batch.qualifiers), len(self.scale) - QUALIFIERS)
        counts.index_put_((events, batch.rows % counts.shape[1]), batch.weights, accumulate=True)
        return torch.cat([batch.qualifiers, counts], dim=1) * self.scale


class GraphChannels(nn.Module):
    """Per slot, either one vector in TransE's space, or the link, context and word channels of Deng et al. (2019).

    A row of the link table is an item's TransE vector; with three channels, the mean of its neighbours follows it.
    """

    def __init__(self, word_rows: int, word_dim: int, link_rows: int, channels: int, dim: int) -> None:
        super().__init__()
        width = dim // (3 * channels)
        self.channels, self.dim = channels, dim
        self.slots = Slots(word_rows, word_dim, link_rows, width if channels == 1 else 2 * width)
        self.word_map = parameter(word_dim, width)

    def forward(self, batch: EventBatch) -> Tensor:
        words = self.slots.qualified(self.slots(batch), batch.qualifiers) @ self.word_map
        linked = self.slots.linked(batch.links)
        slots = unit(linked + WORD_SHARE * words) if self.channels == 1 else torch.cat([linked, words], dim=2)
        return nn.functional.pad(slots.flatten(1), (0, self.dim - 3 * slots.shape[2]))


class Pretrained(nn.Module):
    """Stands for a model that is not stored with the encoder, and holds its device."""

    def __init__(self) -> None:
        super().__init__()
        self.anchor = parameter(1)
