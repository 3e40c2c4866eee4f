"""The published objective (Ding et al. 2015): an event must outscore itself with a random actor.

loss = max(0, 1 - u.E + u.E_corrupt) + 0.0001 ||parameters||^2
"""

import numpy as np
import torch
from torch import Tensor

from kgevent.embedding.lookup import EventRows
from kgevent.embedding.networks.slots import parameter
from kgevent.embedding.networks.tensor import TensorNetwork
from kgevent.embedding.precision import has_bfloat16
from kgevent.embedding.training.loop import Objective
from kgevent.embedding.words.table import WordTable

PENALTY = 1e-4
MAX_EPOCHS = 500
_MAX_ACTOR_WORDS = 8


class Margin(Objective):
    batch_size = 512
    word_rate = 5.0

    def __init__(self, network: TensorNetwork, rows: EventRows, words: WordTable, seed: int) -> None:
        super().__init__()
        self.network, self.rows, self.vocabulary = network, rows, words.noun_rows
        self.score = parameter(len(network.event_block.bias))
        generator = torch.Generator().manual_seed(seed)
        with torch.no_grad():
            for block in (network.actor_block, network.object_block, network.event_block):
                scale = 1 / (len(self.score) ** 0.5 if block is network.event_block else words.typical_length)
                block.start_tensor(scale**2, generator)
                for weight in (block.left_weight, block.right_weight):
                    weight.normal_(0, 0.5 * scale, generator=generator)
            self.score.normal_(0, len(self.score) ** -0.5, generator=generator)
            axes = torch.from_numpy(words.axes(words.verb_rows))
            network.slots.start_qualifiers(words.typical_length * axes.T[:4])
        network.slots.requires_grad_(False)

    def losses(self, events: np.ndarray, random: np.random.Generator) -> dict[str, Tensor]:
        device = self.score.device
        batch = self.rows.batch(events).to(device)
        actor, action, object = self.network.read(batch).unbind(1)
        lengths = batch.offsets.diff()[::3].clamp(1, _MAX_ACTOR_WORDS)
        words = torch.from_numpy(random.choice(self.vocabulary, int(lengths.sum()))).to(device)
        offsets = torch.nn.functional.pad(lengths.cumsum(0), (1, 0))
        corrupt = self.network.slots.pool(words, (1 / lengths).repeat_interleave(lengths), offsets)
        action = self.network.slots.qualify(action, batch.qualifiers)
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            vectors = self.network.compose(torch.stack([actor, corrupt], dim=1), action, object)
        scores = vectors.float() @ self.score
        hinges = torch.relu(1 - scores[:, 0] + scores[:, 1])
        flat = [weights.flatten() for weights in (*self.network.block_parameters(), self.score)]
        size = torch.stack([weights @ weights for weights in flat]).sum()
        # An event that already meets the margin causes no update, not even the penalty's.
        return {"hinge": hinges.mean(), "penalty": PENALTY * size * (hinges > 0).float().mean()}
