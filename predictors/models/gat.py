"""Sawhney et al. 2020, "Deep Attentive Learning for Stock Movement Prediction" (MAN-SF).

GRUs with attention encode prices (q) and, within and across days, news (c). x = relu(q' W c + b) then passes
through two layers of graph attention over related companies. As in the authors' code, x also skips to the logits.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

from kgevent.geometric import GATConv, GCNConv
from kgevent.predictors.models.base import (
    Network,
    Prediction,
    RoleProjection,
    Shape,
    softmax_by,
    spread,
    sum_by,
    windowed,
)
from kgevent.predictors.models.batch import Batch

HEADS = 8
HEAD_WIDTH = 8


class AttentiveGRU(nn.Module):
    """sum_i softmax(v tanh(W1 h_last + W2 h_i)) h_i over a GRU's states."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, width, batch_first=True)
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width, bias=False)
        self.score = nn.Linear(width, 1, bias=False)

    def forward(self, steps: Tensor) -> tuple[Tensor, Tensor]:
        """(B, W, inputs) -> (B, width), and the weights (B, W)."""
        states, _ = self.gru(steps)
        weights = self.score((self.query(states[:, -1:]) + self.key(states)).tanh()).softmax(dim=1)
        return (weights * states).sum(dim=1), weights.squeeze(2)

    def by_cell(self, items: Tensor, cells: Tensor, cell_count: int) -> tuple[Tensor, Tensor]:
        """The same over each cell's items, unpadded: (N, inputs) -> (cells, width), and the weights (N,)."""
        if not len(items):
            return items.new_zeros(cell_count, self.gru.hidden_size), items.new_zeros(0)
        sizes = cells.bincount(minlength=cell_count)
        _, places = spread(sizes)
        longest_first = sizes.argsort(descending=True, stable=True).argsort()
        order = (places * cell_count + longest_first[cells]).argsort()
        states = self.gru(PackedSequence(items[order], places.bincount().cpu()))[0].data[order.argsort()]
        last = states[(sizes.cumsum(0) - 1)[cells]]
        weights = softmax_by(self.score((self.query(last) + self.key(states)).tanh()).squeeze(1), cells, cell_count)
        return sum_by(weights[:, None] * states, cells, cell_count), weights


class MANSF(Network):
    DEFAULTS = {"method": "ntn", "window": 5, "width": 32, "max_news": 30}
    ABLATIONS = {
        "no-prices": "news only",
        "no-news": "prices only",
        "no-graph": "each stock on its own",
        "gcn": "graph convolution in place of attention",
        "concat-fusion": "a linear layer over [q; c] in place of the bilinear one",
        "attention-fusion": "a weighted sum of q and c in place of the bilinear layer",
    }
    READS = ("prices", "graph")

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        width = shape.width
        self.project = RoleProjection(shape, width)
        self.prices = AttentiveGRU(shape.price_features, width)
        self.within_day, self.across_days = AttentiveGRU(width, width), AttentiveGRU(width, width)
        if "concat-fusion" in self.ablations:
            self.fusion = nn.Linear(2 * width, width)
        elif "attention-fusion" in self.ablations:
            self.fusion = nn.Linear(width, 1)
        else:
            self.fusion = nn.Linear((width + 1) ** 2, width, bias=False)
            nn.init.normal_(self.fusion.weight, std=width**-0.5 / 4)
        self.dropout = nn.Dropout(0.2)
        if "gcn" in self.ablations:
            self.first, self.second = GCNConv(width, HEADS * HEAD_WIDTH), GCNConv(HEADS * HEAD_WIDTH, shape.classes)
        else:
            self.first = GATConv(width, HEAD_WIDTH, HEADS)
            self.second = GATConv(HEADS * HEAD_WIDTH, shape.classes, HEADS, concat=False)
        self.skip = nn.Linear(width, shape.classes)

    def forward(self, batch: Batch) -> Prediction:
        days, item_weights = self.within_day.by_cell(self.project(batch), batch.cells, batch.cell_count)
        news, day_weights = self.across_days(windowed(days, batch))
        stocks = self.dropout(self._fuse(self.prices(batch.prices)[0], news))
        if "no-graph" in self.ablations:
            return Prediction(self.skip(stocks), item_weights, day_weights)
        if "gcn" in self.ablations:
            mixed, edge_weights = self.first(stocks, batch.edges), None
        else:
            mixed, (_, by_head) = self.first(stocks, batch.edges, return_attention_weights=True)
            edge_weights = by_head.mean(dim=1)
        logits = self.second(functional.elu(mixed), batch.edges) + self.skip(stocks)
        return Prediction(logits, item_weights, day_weights, edge_weights)

    def _fuse(self, prices: Tensor, news: Tensor) -> Tensor:
        if "concat-fusion" in self.ablations:
            return self.fusion(torch.cat([prices, news], dim=1)).relu()
        if "attention-fusion" in self.ablations:
            both = torch.stack([prices, news], dim=1)
            return (self.fusion(both).softmax(dim=1) * both).sum(dim=1)
        # The appended ones let either input act where the other is near zero.
        prices, news = (functional.pad(side, (0, 1), value=1.0) for side in (prices, news))
        return self.fusion((prices[:, :, None] * news[:, None, :]).flatten(1)).relu()
