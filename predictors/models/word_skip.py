"""A linear path from an article's words to the logits, beside tsdoc's LSTMs.

Returns are mostly noise. On some ten thousand samples, a strongly shrunk linear model finds weak cues that LSTMs miss.
"""

import torch
from torch import Tensor, nn

from kgevent.predictors.models.base import Shape, sum_by, windowed
from kgevent.predictors.models.batch import Batch

PAIR_BUCKETS = 2**17
NEAR = 3  # words
_MIXER = 1_000_003


class WordSkip(nn.Module):
    """Each sentence scores its tone, its words and its word pairs. A sample adds its sentences, by role and age."""

    sides: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.vocabulary = shape.vocabulary
        self.words = nn.Parameter(torch.zeros(shape.vocabulary + 2 + PAIR_BUCKETS))
        self.tone = nn.Parameter(torch.tensor(0.1))
        self.by_role = nn.Parameter(torch.tensor([[2.0], [1.6], [1.2]]).repeat(1, 2))  # for actor, object and other
        self.by_place = nn.Parameter(torch.tensor([0.3, 0.8, 0.3]))  # anywhere, near a cue, near the stock's name
        self.unnamed = nn.Parameter(torch.tensor(0.5))  # for a sentence that doesn't name the stock
        self.by_age = nn.Parameter(0.5 ** torch.arange(shape.window - 1.0, -1, -1))
        self.register_buffer("sides", torch.linspace(-0.5, 0.5, shape.classes), persistent=False)

    def forward(self, batch: Batch, read: Tensor) -> Tensor:
        """(B, classes), from the sentences where `read` is true."""
        assert batch.in_abstract is not None and batch.names is not None
        names = batch.names
        words = torch.where(names, self.vocabulary + 1, batch.rows * (batch.rows <= self.vocabulary))
        pairs = (words[:, :-1] * _MIXER + words[:, 1:]) % PAIR_BUCKETS + self.vocabulary + 2
        rarity = (words + 1.0).log() * ~names + names  # words are numbered by frequency, so this is like an IDF
        pair_rarity = (rarity[:, :-1] + rarity[:, 1:]).clamp(max=10) * (words[:, :-1] * words[:, 1:] > 0)
        values = nn.functional.normalize(torch.cat([rarity, pair_rarity], dim=1))
        scores = (self.words[torch.cat([words, pairs], dim=1)] * values).sum(dim=1)
        scores = scores + self.tone * self._tones(batch, names)
        scores = scores * self.by_role[batch.roles, batch.in_abstract.long()] * batch.gates * read
        scores = torch.where(names.any(dim=1), scores, scores * self.unnamed)
        days = windowed(sum_by(torch.stack([scores, read.float()], dim=1), batch.cells, batch.cell_count), batch)
        total, count = (self.by_age * days[:, :, 0]).sum(dim=1), (self.by_age.detach().abs() * days[:, :, 1]).sum(dim=1)
        return (total * count.clamp(min=1).rsqrt())[:, None] * self.sides

    def _tones(self, batch: Batch, names: Tensor) -> Tensor:
        """(N,) from -1 to 1"""
        cues, tones = batch.matrix[:, -2:][batch.rows].unbind(dim=2)
        places = torch.stack([torch.ones_like(cues), cues, names.float()], dim=1)
        near = nn.functional.max_pool1d(places, 2 * NEAR + 1, stride=1, padding=NEAR)
        return (tones * ~names * (self.by_place[:, None] * near).sum(dim=1)).sum(dim=1).tanh()
