"""Ding et al. 2014, "Using Structured Events to Predict Stock Price Movement".

The day's pooled events pass through two hidden layers of sigmoid units.
"""

from torch import nn

from kgevent.predictors.models.base import Network, Prediction, RoleProjection, Shape
from kgevent.predictors.models.batch import Batch


class DeepNet(Network):
    DEFAULTS = {"method": "discrete", "window": 1, "width": 64}
    ABLATIONS = {"one-layer": "one hidden layer", "linear": "no hidden layer"}

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        if "linear" in self.ablations:
            self.first, self.rest = RoleProjection(shape, shape.classes), nn.Sequential()
        else:
            self.first = RoleProjection(shape, shape.width)
            second = [] if "one-layer" in self.ablations else [nn.Linear(shape.width, shape.width), nn.Sigmoid()]
            self.rest = nn.Sequential(nn.Dropout(0.2), nn.Sigmoid(), *second, nn.Linear(shape.width, shape.classes))
        self.bias = nn.Parameter(self.first.bias[0].detach().clone())

    def forward(self, batch: Batch) -> Prediction:
        return Prediction(self.rest(self.first.daily_means(batch).mean(dim=1) + self.bias))
