"""A network's vector of an event, followed by the event's details."""

import torch
from torch import Tensor, nn

from kgevent.embedding.networks.slots import EventBatch, unit


class Detailed(nn.Module):
    """EventBatch -> (n, dim), of unit length."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    @property
    def slots(self) -> nn.Module | Tensor:
        return self.network.slots

    def forward(self, batch: EventBatch) -> Tensor:
        return unit(torch.cat([unit(self.network(batch)), batch.details], dim=1))
