"""Hu et al. 2018, "Listening to Chaotic Whispers" (hybrid attention network).

d_t = sum_i softmax(sigmoid(Wn n_ti + bn)) n_ti;  h = BiGRU(d);  V = sum_t softmax(theta_t sigmoid(Wh h_t + bh)) h_t.
"""

import torch
from torch import nn

from kgevent.predictors.models.base import (
    Network,
    Prediction,
    RoleProjection,
    Shape,
    perceptron,
    softmax_by,
    sum_by,
    windowed,
)
from kgevent.predictors.models.batch import Batch


class HAN(Network):
    DEFAULTS = {"method": "ntn", "window": 10, "width": 64, "classes": 3}
    ABLATIONS = {
        "no-news-attention": "a day is the mean of its news",
        "no-temporal-attention": "the window is the mean of its days",
        "one-way": "a forward GRU only",
        "no-self-pacing": "every sample counts from the start",
        "unsquashed": "no sigmoid in the news attention, which caps the ratio of two weights at e",
    }

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.self_paced = "no-self-pacing" not in self.ablations
        directions = 1 if "one-way" in self.ablations else 2
        self.project = RoleProjection(shape, shape.width)
        self.news_score = nn.Linear(shape.width, 1)
        self.gru = nn.GRU(shape.width, shape.width, batch_first=True, bidirectional=directions == 2)
        self.day_score = nn.Linear(directions * shape.width, 1)
        self.theta = nn.Parameter(torch.linspace(0, 1, shape.window) ** 4 * 4)  # starts out favouring recent days
        self.head = perceptron([directions * shape.width, shape.width, shape.classes], nn.ReLU, dropout=0.2)

    def forward(self, batch: Batch) -> Prediction:
        news = self.project(batch)
        scores = self.news_score(news).squeeze(1)
        if "unsquashed" not in self.ablations:
            scores = scores.sigmoid()
        alpha = softmax_by(scores * ("no-news-attention" not in self.ablations), batch.cells, batch.cell_count)
        states, _ = self.gru(windowed(sum_by(alpha[:, None] * news, batch.cells, batch.cell_count), batch))
        day_scores = self.theta * self.day_score(states).squeeze(2).sigmoid()
        beta = (day_scores * ("no-temporal-attention" not in self.ablations)).softmax(dim=1)
        return Prediction(self.head((beta[:, :, None] * states).sum(dim=1)), alpha, beta)
