"""Duan et al. 2018, "Learning Target-Specific Representations of Financial News Documents for CAR Prediction".

A bidirectional LSTM that starts from the firm's vector reads the abstract: v. LSTMs over words and sentences read
the rest: h_i. The article is [v; sum_i softmax(w tanh(Wq v + Wf h_i + b)) h_i], and attention pools the articles.
"""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from kgevent.predictors.models.base import (
    Network,
    Prediction,
    Shape,
    softmax_by,
    spread,
    sum_by,
    windowed,
)
from kgevent.predictors.models.batch import ROLES, Batch
from kgevent.predictors.models.word_skip import WordSkip


class PaddedLSTM(nn.Module):
    """An LSTM over padded rows, with its directions averaged. Padding never reaches a state that is returned.

    Packed sequences would do the same, but leave the CPU's fused LSTM kernel for one several times slower.
    """

    def __init__(self, width: int, directions: int) -> None:
        super().__init__()
        self.lstms = nn.ModuleList(nn.LSTM(width, width, batch_first=True) for _ in range(directions))

    def forward(self, steps: Tensor, lengths: Tensor, cell: Tensor) -> Tensor:
        """(rows, steps, width) -> the same shape, zero at the padding. `cell` is the first cell state."""
        places = torch.arange(steps.shape[1], device=steps.device)
        start = (torch.zeros_like(cell)[None], cell[None].contiguous())
        states = self.lstms[0](steps, start)[0]
        if len(self.lstms) == 2:
            mirror = ((lengths[:, None] - 1 - places) % steps.shape[1])[:, :, None].expand_as(steps)
            states = (states + self.lstms[1](steps.gather(1, mirror), start)[0].gather(1, mirror)) / 2
        return states * (places < lengths[:, None])[:, :, None]


class TargetDocument(Network):
    DEFAULTS = {"method": "words", "window": 2, "width": 32, "max_news": 10}
    ABLATIONS = {
        "no-target": "the network is not told which firm is meant",
        "abstract-only": "the body is not read (TGT-CTX-LSTM)",
        "sentence-average": "the body is the mean of its sentences (TD-AVG)",
        "no-query": "sentence attention without the abstract (TD-HAN)",
        "no-word-skip": "no linear path from the words to the logits, as published",
    }
    TARGET = "car3"
    READS = ("sentences",)

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        width = shape.width
        self.project = nn.Linear(shape.dim, width, bias=False)
        self.learned = nn.Embedding(shape.vocabulary + 1, width, padding_idx=0)
        nn.init.zeros_(self.learned.weight)
        self.name, self.role = nn.Parameter(torch.randn(width)), nn.Parameter(torch.randn(len(ROLES), width) / 2)
        self.role_gain = nn.Parameter(1 + torch.randn(len(ROLES), width))
        self.side_gain = nn.Parameter(torch.randn(3, width))  # no name in the sentence, before it, from it on
        self.dropout = nn.Dropout(0.1)
        self.abstract, self.words, self.sentences = PaddedLSTM(width, 2), PaddedLSTM(width, 1), PaddedLSTM(width, 2)
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width, bias=False)
        self.sentence_score = nn.Linear(width, 1, bias=False)
        self.article_score = nn.Sequential(nn.Linear(2 * width, width), nn.Tanh(), nn.Linear(width, 1))
        self.by_age = nn.Parameter(0.5 ** torch.arange(shape.window - 1.0, -1, -1))
        self.head = nn.Linear(2 * width, shape.classes)
        nn.init.zeros_(self.head.weight)
        self.skip = WordSkip(shape)

    def sparse_weights(self) -> list[nn.Parameter]:
        return [self.skip.words]

    def forward(self, batch: Batch) -> Prediction:
        assert batch.names is not None and batch.firms is not None
        if "no-target" in self.ablations:
            batch = replace(batch, names=torch.zeros_like(batch.names), firms=torch.zeros_like(batch.firms))
        if self.ablations & {"no-target", "no-roles"}:
            batch = replace(batch, roles=torch.zeros_like(batch.roles))
        return self._classify(batch)

    def _classify(self, batch: Batch) -> Prediction:
        assert batch.articles is not None and batch.in_abstract is not None
        _, articles = batch.articles.unique_consecutive(return_inverse=True)
        count = int(articles[-1]) + 1 if len(articles) else 0
        in_abstract, in_body = batch.in_abstract, ~batch.in_abstract & ("abstract-only" not in self.ablations)
        weights = batch.gates.new_zeros(len(articles))
        owners = articles[in_abstract]
        weights[in_abstract] = 1 / owners.bincount(minlength=count)[owners]
        guide = sum_by(weights[in_abstract, None] * self._read(self.abstract, batch, in_abstract), owners, count)
        body, body_weights = self._attend(self._read(self.words, batch, in_body), articles[in_body], guide)
        documents = torch.cat([guide, body], dim=1)
        cells = articles.new_zeros(count).scatter(0, articles, batch.cells)
        shares = softmax_by(self.article_score(documents).squeeze(1), cells, batch.cell_count)
        days = windowed(sum_by(shares[:, None] * documents, cells, batch.cell_count), batch)
        logits = self.head(self.dropout((self.by_age[:, None] * days).sum(dim=1)))
        if "no-word-skip" not in self.ablations:
            logits = logits + self.skip(batch, in_abstract | in_body)
        return Prediction(logits, weights.masked_scatter(in_body, body_weights) * shares[articles])

    def _read(self, reader: PaddedLSTM, batch: Batch, chosen: Tensor) -> Tensor:
        """The mean state over each chosen sentence: (sentences, width)."""
        assert batch.names is not None and batch.firms is not None
        if not chosen.any():
            return self.role.new_zeros(0, len(self.name))
        lengths = (batch.rows[chosen] > 0).sum(dim=1)
        tokens = batch.rows[chosen, : int(lengths.max())]
        distinct, places = tokens.unique(return_inverse=True)
        known = distinct * (distinct < self.learned.num_embeddings)
        steps = functional.embedding(places, self.project(batch.matrix[distinct]) + self.learned(known))
        names = batch.names[chosen, : tokens.shape[1]]
        sides = names.any(dim=1, keepdim=True).long() + (names.cumsum(dim=1) > 0)
        roles, gates = batch.roles[chosen, None], batch.gates[chosen, None]
        gains = self.role_gain[roles] + functional.embedding(sides, self.side_gain)
        steps = torch.where(names[:, :, None], self.name, steps * gains) + self.role[roles]
        steps = steps * self.dropout(gates * (tokens > 0))[:, :, None]  # whole words are dropped
        states = steps + reader(steps, lengths, self.project(batch.firms[chosen]) * gates)
        return states.sum(dim=1) / lengths[:, None]

    def _attend(self, sentences: Tensor, owners: Tensor, guide: Tensor) -> tuple[Tensor, Tensor]:
        """Each article's body (articles, width), and each sentence's weight in it."""
        if not len(sentences):
            return torch.zeros_like(guide), guide.new_zeros(0)
        sizes = owners.bincount(minlength=len(guide))
        _, places = spread(sizes)
        padded = guide.new_zeros(len(guide), int(sizes.max()), guide.shape[1]).index_put((owners, places), sentences)
        states = sentences + self.sentences(padded, sizes, torch.zeros_like(guide))[owners, places]
        query = self.query(guide * ("no-query" not in self.ablations))[owners]
        scores = self.sentence_score((query + self.key(states)).tanh()).squeeze(1)
        weights = softmax_by(scores * ("sentence-average" not in self.ablations), owners, len(guide))
        return sum_by(weights[:, None] * states, owners, len(guide)), weights
