"""How much each item and the prices add to one score, for any network.

Every item's input is scaled by a gate, and so are the prices. Integrated gradients along the path from all gates
at 0 to all at 1 give signed parts that add up to the change in the score.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from kgevent.predictors.models.batch import Batch
from kgevent.predictors.models.stacked import Stacked

STEPS = 16
ITEMS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Attribution:
    score: float
    baseline: float  # the score with every gate at 0
    price: float
    items: np.ndarray
    residual: float  # the integral's numerical error, which is already shared out among the parts


class Attributor:
    """For the sample at position `sample` of a batch, whose other samples are its neighbours in the graph."""

    def __init__(self, networks: list[Stacked], batch: Batch, sample: int) -> None:
        self.networks, self.batch, self.sample = networks, batch, sample
        self.count = len(batch.items)
        self.copies_at_once = max(ITEMS_AT_ONCE // (batch.rows.numel() + batch.windows.numel()), 1)

    def _scores(self, copies: Batch) -> Tensor:
        rows = slice(self.sample, None, len(self.batch.windows))
        probabilities = torch.stack([network(copies).logits[rows].softmax(dim=1) for network in self.networks]).mean(0)
        return probabilities[:, -1] - probabilities[:, 0]

    def _gated_scores(self, gates: Tensor) -> Tensor:
        """`gates` is (K, N + 1), the prices' last."""
        copies = self.batch.copies(torch.ones(len(gates), self.count, dtype=torch.bool))
        opened = gates[:, -1].repeat_interleave(len(self.batch.windows))
        prices = copies.prices * opened[:, None, None]
        volatility = None if copies.volatility is None else copies.volatility * opened[:, None]
        return self._scores(replace(copies, gates=gates[:, :-1].flatten(), prices=prices, volatility=volatility))

    def attribute(self) -> Attribution:
        from captum.attr import IntegratedGradients  # slow to import, and `predict` doesn't need it

        gates = torch.ones(1, self.count + 1)
        with torch.no_grad():
            baseline, score = self._gated_scores(torch.cat([0 * gates, gates])).tolist()
        # The last term keeps the gradient defined for a sample with no input at all.
        gradients = IntegratedGradients(lambda opened: self._gated_scores(opened) + 0 * opened[:, -1])
        parts = gradients.attribute(gates, 0 * gates, n_steps=STEPS, internal_batch_size=self.copies_at_once)
        parts = parts[0].detach().double().numpy()
        residual, size = score - baseline - parts.sum(), np.abs(parts).sum()
        if size:
            parts = parts + residual * np.abs(parts) / size
        return Attribution(score, baseline if size else score, float(parts[-1]), parts[:-1], float(residual))

    @torch.no_grad()
    def scores_without(self, removals: list[np.ndarray]) -> np.ndarray:
        """The score if each set of items had never been published."""
        if not removals:
            return np.zeros(0)
        keep = torch.ones(len(removals), self.count, dtype=torch.bool)
        for row, items in enumerate(removals):
            keep[row, torch.as_tensor(np.array(items))] = False
        return torch.cat([self._scores(self.batch.copies(part)) for part in keep.split(self.copies_at_once)]).numpy()

    @torch.no_grad()
    def attention(self) -> dict[str, np.ndarray]:
        """Each kind of attention weight that the network has, averaged over the seeds and given per item."""
        batch, outputs = self.batch, [network(self.batch) for network in self.networks]
        mean = {
            name: torch.stack([getattr(output, name) for output in outputs]).mean(dim=0)
            for name in outputs[0]._fields
            if getattr(outputs[0], name) is not None
        }
        # Within one day's batch, each cell is in one window.
        owners, steps = np.divmod(batch.windows.flatten().argsort()[batch.cells].numpy(), batch.windows.shape[1])
        weights = {}
        if "item_attention" in mean:
            weights["item"] = mean["item_attention"].numpy()
        if "day_attention" in mean:
            weights["day"] = mean["day_attention"].numpy()[owners, steps]
        if "edge_attention" in mean and batch.edges is not None:
            sources, targets = torch.cat([batch.edges, torch.arange(len(batch.windows)).expand(2, -1)], dim=1)
            incoming = torch.zeros(len(batch.windows))
            incoming[sources[targets == self.sample]] = mean["edge_attention"][targets == self.sample]
            weights["stock"] = incoming.numpy()[owners]
        return weights
