"""The contract of a network, and the layers that several of them share."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kgevent.predictors.models.batch import ROLES, Batch


@dataclass(frozen=True)
class Shape:
    """What a network is built from."""

    dim: int  # of an item's vector
    price_features: int
    window: int
    width: int
    classes: int
    ablations: tuple[str, ...] = ()
    vocabulary: int = 0  # the first rows of a word matrix, which also get trainable vectors


class Prediction(NamedTuple):
    logits: Tensor  # (B, classes)
    item_attention: Tensor | None = None  # (N,) within the item's cell
    day_attention: Tensor | None = None  # (B, W)
    edge_attention: Tensor | None = None  # (E + B,): the batch's edges, then each sample's loop to itself


class Network(nn.Module):
    """A predictor's network. It must scale each item's input by `batch.gates`, as `RoleProjection` does.

    It gets the stock's news, and beyond that only what it declares in `READS`:

    - "prices": `batch.prices`, which is otherwise zeros. The backtest then trades after the last price that was read.
    - "graph": `batch.edges`, and whole days in each batch.
    - "sentences": the words of each sentence, in place of event vectors.
    """

    READS: ClassVar[Collection[str]] = ()
    DEFAULTS: ClassVar[
        dict[str, Any]
    ] = {}  # for the settings that the user leaves open, over `settings.COMMON_DEFAULTS`
    ABLATIONS: ClassVar[dict[str, str]] = {}  # beside `settings.COMMON_ABLATIONS`
    TARGET: ClassVar[str] = "next-close"
    self_paced: bool = False

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.ablations = frozenset(shape.ablations)

    def forward(self, batch: Batch) -> Prediction:
        raise NotImplementedError

    def sparse_weights(self) -> list[nn.Parameter]:
        """Weights of rare features. Adam would blow them up, so the trainer shrinks them as ridge regression does."""
        return []


class RoleProjection(nn.Module):
    """An item as its stock sees it: x = gate * ((W + W_role) v + b_role).

    Without the role, the mean of a day's vectors would be the same for the stock that sues and the one sued.
    """

    def __init__(self, shape: Shape, width: int) -> None:
        super().__init__()
        self.sees_roles = "no-roles" not in shape.ablations
        self.shared = nn.Parameter(torch.randn(shape.dim, width) * 0.1 * shape.dim**-0.5)
        self.by_role = nn.Parameter(torch.randn(len(ROLES), shape.dim, width) * 0.1 * shape.dim**-0.5)
        self.bias = nn.Parameter(torch.zeros(len(ROLES), width))

    def forward(self, batch: Batch) -> Tensor:
        """(N, width)"""
        roles, weight = self._roles(batch), self.shared + self.by_role
        order = roles.argsort(stable=True)
        groups = batch.matrix[batch.rows[order]].split(roles.bincount(minlength=len(ROLES)).tolist())
        projected = torch.cat([group @ weight[role] + self.bias[role] for role, group in enumerate(groups)])
        return projected[order.argsort()] * batch.gates[:, None]

    def daily_means(self, batch: Batch) -> Tensor:
        """(B, W, width), zeros on a day without news. Summing first projects a day once, however much news it has."""
        bags, places = (self._roles(batch) * batch.cell_count + batch.cells).unique(return_inverse=True)
        order, sizes = places.argsort(stable=True), places.bincount()
        rows, gates = batch.rows[order], batch.gates[order]
        sums = functional.embedding_bag(
            rows, batch.matrix, sizes.cumsum(0) - sizes, mode="sum", per_sample_weights=gates
        )
        by_role, weight = (bags // batch.cell_count).bincount(minlength=len(ROLES)).tolist(), self.shared + self.by_role
        groups = zip(sums.split(by_role), sum_by(batch.gates, places, len(bags)).split(by_role), strict=True)
        projected = [
            group @ weight[role] + opened[:, None] * self.bias[role] for role, (group, opened) in enumerate(groups)
        ]
        days = sum_by(torch.cat(projected), bags % batch.cell_count, batch.cell_count)
        return windowed(days / batch.cells.bincount(minlength=batch.cell_count).clamp(min=1)[:, None], batch)

    def _roles(self, batch: Batch) -> Tensor:
        return batch.roles if self.sees_roles else torch.zeros_like(batch.roles)


def spread(sizes: Tensor) -> tuple[Tensor, Tensor]:
    """For consecutive groups of these sizes: each member's group, and its place in the group."""
    owners = torch.repeat_interleave(sizes)
    return owners, torch.arange(len(owners), device=sizes.device) - (sizes.cumsum(0) - sizes)[owners]


def windowed(cells: Tensor, batch: Batch) -> Tensor:
    """(cells, width) -> (B, W, width)"""
    return functional.embedding(batch.windows, cells)


def sum_by(values: Tensor, groups: Tensor, count: int) -> Tensor:
    return values.new_zeros(count, *values.shape[1:]).index_add(0, groups, values)


def softmax_by(scores: Tensor, groups: Tensor, count: int) -> Tensor:
    highest = scores.new_zeros(count).scatter_reduce(0, groups, scores.detach(), "amax", include_self=False)
    weights = (scores - highest[groups]).exp()
    return weights / sum_by(weights, groups, count)[groups]


def perceptron(widths: list[int], activation: type[nn.Module], dropout: float) -> nn.Sequential:
    layers: list[nn.Module] = [nn.Dropout(dropout), nn.Linear(widths[0], widths[1])]
    for before, after in zip(widths[1:], widths[2:], strict=False):
        layers += [activation(), nn.Linear(before, after)]
    return nn.Sequential(*layers)
