"""The tensor network that scores graph facts in KGEB (Ding et al. 2016).

g(head, r, tail) = u_r . tanh(head' H_r tail + V_r [head; tail] + b_r)
"""

import torch
from torch import Tensor, nn

SLICES = 4


class FactScorer(nn.Module):
    def __init__(self, relations: int, dim: int, length: float, generator: torch.Generator) -> None:
        """`length` is that of a typical entity vector."""
        super().__init__()

        def drawn(spread: float, *shape: int) -> nn.Parameter:
            return nn.Parameter(spread * torch.randn(relations, *shape, generator=generator))

        self.tensor = drawn(0.05 / length**2, dim, SLICES * dim)
        self.weight = drawn(0.1 / length, 2 * dim, SLICES)
        self.bias = drawn(0, 1, SLICES)
        self.score = drawn(1, SLICES, 1)

    def forward(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        """(r, n, dim) heads and tails, a row of n facts for each of the (r,) relations -> (r, n) scores."""
        tensor, weight, bias, score = (
            part.index_select(0, relations) for part in (self.tensor, self.weight, self.bias, self.score)
        )
        bilinear = ((heads @ tensor).unflatten(2, (SLICES, -1)) * tails.unsqueeze(2)).sum(3)
        return (torch.tanh(bilinear + torch.cat([heads, tails], dim=2) @ weight + bias) @ score).squeeze(2)
