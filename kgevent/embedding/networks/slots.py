"""From a batch of events to one vector for each of actor, action and object."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

NEGATED, PLANNED, POSSIBLE, UP, DOWN = range(5)
QUALIFIERS = 5


class EventBatch(NamedTuple):
    """What every encoder's module takes. `Encoder.batch` makes it.

    Each slot is a bag of table rows: slot s of event i sums `weights * table[rows]` over
    `offsets[3 * i + s] : offsets[3 * i + s + 1]`.
    """

    rows: Tensor  # (entries,)
    weights: Tensor  # (entries,)
    offsets: Tensor  # (3n + 1,)
    qualifiers: Tensor  # (n, QUALIFIERS)
    links: Tensor  # (n, 3) rows of the graph's table; 0 is no link
    details: Tensor = torch.zeros(0)  # (n, width), for a method that has them

    def to(self, device: torch.device | str) -> "EventBatch":
        return EventBatch(*(tensor.to(device) for tensor in self))


def unit(vectors: Tensor) -> Tensor:
    """Length 1, or 0 for an empty slot."""
    return vectors * vectors.square().sum(-1, keepdim=True).add(1e-12).rsqrt()


def parameter(*shape: int) -> nn.Parameter:
    """Zeros: fitting and loading both overwrite them, and neither draws on torch's global generator."""
    return nn.Parameter(torch.zeros(shape))


class Slots(nn.Module):
    """Mean word vectors, the graph's vectors of linked items, and the qualifiers that qualify an action."""

    def __init__(self, word_rows: int, word_dim: int, link_rows: int = 1, link_dim: int | None = None) -> None:
        super().__init__()
        self.words = parameter(word_rows, word_dim)
        self.links = parameter(link_rows, link_dim or word_dim)
        self.qualifier_scale = parameter(QUALIFIERS, word_dim)
        self.qualifier_shift = parameter(QUALIFIERS, word_dim)
        self.sparse = False  # faster, but few optimisers take sparse gradients

    def pool(self, rows: Tensor, weights: Tensor, offsets: Tensor) -> Tensor:
        return nn.functional.embedding_bag(
            rows,
            self.words,
            offsets,
            mode="sum",
            sparse=self.sparse,
            per_sample_weights=weights,
            include_last_offset=True,
        )

    def forward(self, batch: EventBatch) -> Tensor:
        """-> (n, 3, word_dim)."""
        return self.pool(batch.rows, batch.weights, batch.offsets).view(-1, 3, self.words.shape[1])

    def linked(self, links: Tensor) -> Tensor:
        return nn.functional.embedding(links, self.links, padding_idx=0, sparse=self.sparse)

    def qualify(self, actions: Tensor, qualifiers: Tensor) -> Tensor:
        return actions * (1 + qualifiers @ self.qualifier_scale) + qualifiers @ self.qualifier_shift

    def qualified(self, slots: Tensor, qualifiers: Tensor) -> Tensor:
        """(n, 3, word_dim) -> the same, each slot of unit length, with the qualifiers applied to the action."""
        actor, action, object = unit(slots).unbind(1)
        return torch.stack([actor, unit(self.qualify(action, qualifiers)), object], dim=1)

    @torch.no_grad()
    def start_qualifiers(self, axes: Tensor) -> None:
        """Give each qualifier one of the last of the orthonormal `axes`, with up and down at the two ends of one.

        Negation also flips most of the action's coordinates: "not buy" is then far from "buy", yet unlike "not sue".
        """
        self.qualifier_scale[NEGATED] = -2
        self.qualifier_scale[NEGATED, ::3] = 0
        lengths = {NEGATED: (0, 0.8), PLANNED: (1, 0.6), POSSIBLE: (2, 0.75), UP: (3, 0.75), DOWN: (3, -0.75)}
        for qualifier, (axis, length) in lengths.items():
            self.qualifier_shift[qualifier] = length * axes[~axis % len(axes)]
