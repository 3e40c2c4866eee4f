"""Deng et al. 2019, "Knowledge-Driven Stock Trend Prediction and Explanation via Temporal Convolutional Network".

With dilation q = 1, 2, 4, ...: A_t = relu(W1 Z_(t-q) + W2 Z_t), and the next layer is Z_t + V A_t + b.
The last step is classified.
"""

from torch import Tensor, nn
from torch.nn import functional

from kgevent.predictors.models.base import Network, Prediction, RoleProjection, Shape
from kgevent.predictors.models.batch import Batch


class CausalBlock(nn.Module):
    """One dilated residual layer, at only the steps that the last step depends on.

    Those are every second step of its input, so the next layer's dilation is twice this one's at half the cost.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.filter = nn.Linear(2 * width, width)
        self.dropout = nn.Dropout(0.5)
        self.residual = nn.Linear(width, width)
        nn.init.zeros_(self.residual.weight)

    def forward(self, steps: Tensor) -> Tensor:
        """(B, W, width) -> (B, ceil(W / 2), width)"""
        steps = functional.pad(steps, (0, 0, steps.shape[1] % 2, 0))
        pairs = steps.reshape(len(steps), -1, 2 * steps.shape[2])
        return steps[:, 1::2] + self.residual(self.dropout(self.filter(pairs).relu()))


class KDTCN(Network):
    DEFAULTS = {"method": "multichannel", "window": 30, "width": 64}
    ABLATIONS = {"no-prices": "events only", "no-news": "prices only"}
    READS = ("prices",)

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.project = RoleProjection(shape, shape.width)
        self.project_prices = nn.Linear(shape.price_features, shape.width, bias=False)
        nn.init.normal_(self.project_prices.weight, std=0.02)
        self.blocks = nn.Sequential(*(CausalBlock(shape.width) for _ in range(max(shape.window - 1, 1).bit_length())))
        self.head = nn.Linear(shape.width, shape.classes)

    def forward(self, batch: Batch) -> Prediction:
        steps = self.project.daily_means(batch) + self.project_prices(batch.prices)
        return Prediction(self.head(self.blocks(steps)[:, -1]))
