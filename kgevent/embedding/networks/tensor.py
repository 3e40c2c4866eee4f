"""The neural tensor network of Ding et al. (2015).

    B(x, y)_i = tanh(x' T_i y + (W [x; y])_i + b_i)
    R1 = B1(actor, action),  R2 = B2(action, object),  event = B3(R1, R2)

At rank r, T_i = sum_j P_ji u_j v_j'.
"""

import torch
from torch import Tensor, nn

from kgevent.embedding.networks.slots import EventBatch, Slots, parameter, unit


class TensorBlock(nn.Module):
    """One block B. Rank 0 is the full tensor."""

    def __init__(self, in_dim: int, out_dim: int, rank: int) -> None:
        super().__init__()
        self.rank = rank
        if rank:
            self.left, self.right, self.mix = parameter(in_dim, rank), parameter(in_dim, rank), parameter(rank, out_dim)
        else:
            self.tensor = parameter(in_dim, in_dim, out_dim)  # indexed (y, x, i)
        self.left_weight, self.right_weight = parameter(in_dim, out_dim), parameter(in_dim, out_dim)
        self.bias = parameter(out_dim)

    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        """(n, views, in_dim) and (n, in_dim) -> (n, views, out_dim). The views share the costly contraction with y."""
        if self.rank:
            bilinear = (x @ self.left * (y @ self.right * self.rank**0.5).unsqueeze(1)) @ self.mix
        else:
            bilinear = x @ (y @ self.tensor.flatten(1)).unflatten(1, self.tensor.shape[1:])
        return torch.tanh(bilinear + x @ self.left_weight + (y @ self.right_weight + self.bias).unsqueeze(1))

    @torch.no_grad()
    def start_tensor(self, length: float, generator: torch.Generator, outputs: Tensor | None = None) -> None:
        """Random in `outputs` (default: all), such that unit inputs give a bilinear term of about this length."""
        if self.rank:
            self.left.normal_(0, self.rank**-0.5, generator=generator)
            self.right.normal_(0, self.rank**-0.5, generator=generator)
        last = self.mix if self.rank else self.tensor
        outputs = torch.arange(len(self.bias)) if outputs is None else outputs
        drawn = torch.randn(*last.shape[:-1], len(outputs), generator=generator)
        last[..., outputs] = drawn * length / len(outputs) ** 0.5

    @torch.no_grad()
    def set_last_column(self, left: Tensor, right: Tensor, left_weight: Tensor, right_weight: Tensor) -> None:
        """Make the last output sum(x left * y right) + x left_weight + y right_weight, with factors of its own."""
        count = left.shape[1]
        if self.rank:
            self.left[:, :count], self.right[:, :count] = left, right / self.rank**0.5
            self.mix[:count], self.mix[:, -1] = 0, 0
            self.mix[:count, -1] = 1
        else:
            self.tensor[..., -1] = right @ left.T
        self.left_weight[:, -1], self.right_weight[:, -1] = left_weight, right_weight


class TensorNetwork(nn.Module):
    """EventBatch -> (n, dim). With `normalised`, slots and events have unit length; the paper's have not."""

    def __init__(
        self, word_rows: int, word_dim: int, dim: int, rank: int, normalised: bool, link_rows: int = 1
    ) -> None:
        super().__init__()
        self.normalised = normalised
        self.slots = Slots(word_rows, word_dim, link_rows)
        self.actor_block = TensorBlock(word_dim, dim, rank)
        self.object_block = TensorBlock(word_dim, dim, rank)
        self.event_block = TensorBlock(dim, dim, rank)

    def forward(self, batch: EventBatch) -> Tensor:
        return self.join(self.read(batch), batch.qualifiers)

    def read(self, batch: EventBatch) -> Tensor:
        """-> (n, 3, word_dim), before the qualifiers."""
        return self.with_links(self.slots(batch), batch.links)

    def with_links(self, words: Tensor, links: Tensor) -> Tensor:
        words = unit(words) if self.normalised else words
        return words + self.slots.linked(links) if len(self.slots.links) > 1 else words

    def join(self, slots: Tensor, qualifiers: Tensor) -> Tensor:
        if self.normalised:
            actor, action, object = self.slots.qualified(slots, qualifiers).unbind(1)
            return unit(self.compose(actor.unsqueeze(1), action, object).squeeze(1))
        return self.compose(slots[:, :1], self.slots.qualify(slots[:, 1], qualifiers), slots[:, 2]).squeeze(1)

    def compose(self, actors: Tensor, action: Tensor, object: Tensor) -> Tensor:
        """(n, views, word_dim) actors, each with its (n, word_dim) action and object -> (n, views, dim)."""
        second = self.object_block(action.unsqueeze(1), object).squeeze(1)
        return self.event_block(self.actor_block(actors, action), second)

    def block_parameters(self) -> list[nn.Parameter]:
        return [p for block in (self.actor_block, self.object_block, self.event_block) for p in block.parameters()]
