"""Ding et al. 2015, "Deep Learning for Event-Driven Stock Prediction" (EB-CNN).

Q_j = w1 U_(j-2) + w2 U_(j-1) + w3 U_j over daily means U, then the maximum over time, for the month and the week.
The last day bypasses convolution. Y = sigmoid(W [V_month; V_week; V_day]).
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from kgevent.predictors.models.base import (
    Network,
    Prediction,
    RoleProjection,
    Shape,
    perceptron,
)
from kgevent.predictors.models.batch import Batch

WEEK = 7
TAPS = 3
HIDDEN = 100


class EventCNN(Network):
    DEFAULTS = {"method": "ntn", "window": 30, "width": 64}
    ABLATIONS = {
        "no-convolution": "the month and the week are plain means (EB-NN)",
        "multichannel-convolution": "each tap is a matrix, not a number",
    }

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.project = RoleProjection(shape, shape.width)
        self.taps = nn.Parameter(torch.full((2, TAPS), 1 / TAPS))
        mixed = "multichannel-convolution" in self.ablations
        self.convolutions = nn.ModuleList(nn.Conv1d(shape.width, shape.width, TAPS) for _ in range(2 * mixed))
        self.head = perceptron([3 * shape.width, HIDDEN, shape.classes], nn.Sigmoid, dropout=0.2)

    def forward(self, batch: Batch) -> Prediction:
        days = self.project.daily_means(batch)
        month, week = self._pool(days, 0), self._pool(days[:, -WEEK:], 1)
        return Prediction(self.head(torch.cat([month, week, days[:, -1]], dim=1)))

    def _pool(self, days: Tensor, span: int) -> Tensor:
        if "no-convolution" in self.ablations:
            return days.mean(dim=1)
        if days.shape[1] < TAPS:
            days = functional.pad(days, (0, 0, TAPS - days.shape[1], 0))
        if self.convolutions:
            return self.convolutions[span](days.transpose(1, 2)).max(dim=2).values
        first, second, third = self.taps[span]
        return (first * days[:, :-2] + second * days[:, 1:-1] + third * days[:, 2:]).max(dim=1).values
