"""A network and the linear path, added in the shares that did best on the validation days."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from kgevent.predictors.models.base import Network, Prediction, sum_by, windowed
from kgevent.predictors.models.batch import Batch


class Blend(NamedTuple):
    """logits = share * the network's + `linear_logits(batch, bias, by_age)`"""

    share: float
    bias: list[float]
    by_age: list[float]  # the last, of the newest day, is the share of the linear path's reading of the news


class Stacked(nn.Module):
    def __init__(self, network: Network, blend: Blend) -> None:
        super().__init__()
        self.network, self.blend = network, blend

    def forward(self, batch: Batch) -> Prediction:
        prediction, (share, bias, by_age) = self.network(batch), self.blend
        return prediction._replace(logits=share * prediction.logits + linear_logits(batch, bias, by_age))


def linear_logits(batch: Batch, bias: list[float], by_age: list[float]) -> Tensor:
    """(B, classes): bias + sides * (volatility's lean + sum_t by_age_t * day t's leans / sqrt(their count)).

    A lean is a push toward the last class and away from the first.
    """
    tensor = batch.gates.new_tensor
    lean = batch.gates.new_zeros(len(batch.windows))
    if batch.volatility is not None:
        lean = batch.volatility[:, 0] + by_age[-1] * batch.volatility[:, 1]
    if batch.leans is not None:
        items = torch.stack([batch.leans[:, 0] * batch.gates, batch.leans[:, 1]], dim=1)
        totals, counts = windowed(sum_by(items, batch.cells, batch.cell_count), batch).unbind(dim=2)
        lean = lean + ((totals * counts.clamp(min=1).rsqrt())[:, -len(by_age) :] * tensor(by_age)).sum(dim=1)
    return tensor(bias) + lean[:, None] * tensor(sides(len(bias)))


def sides(classes: int) -> list[float]:
    """What a lean of 1 adds to each class's logit."""
    return [number / (classes - 1) - 0.5 for number in range(classes)]
