"""TransE (Bordes et al. 2013) as a PyKEEN model: score(h, r, t) = -||h + r - t||.

Only the rows that a batch touches are read and updated, so a step's cost doesn't depend on the number of entities.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from pykeen.evaluation.ranks import Ranks
from pykeen.losses import CrossEntropyLoss
from pykeen.models import ERModel
from pykeen.nn.modules import TransEInteraction
from pykeen.nn.representation import Representation
from pykeen.training import SLCWATrainingLoop
from pykeen.triples import CoreTriplesFactory
from torch import Tensor

INITIAL_SCALE = 0.03
_SCORES_AT_ONCE = 1 << 22


class SparseTable(Representation):
    """An embedding table with sparse gradients."""

    def __init__(self, max_id: int, shape: int) -> None:
        super().__init__(max_id=max_id, shape=shape, unique=False)
        self.weight = torch.nn.Parameter(torch.empty(max_id, shape))

    def reset_parameters(self) -> None:
        torch.nn.init.normal_(self.weight, std=INITIAL_SCALE)

    def _plain_forward(self, indices: Tensor | None = None) -> Tensor:
        return self.weight if indices is None else torch.nn.functional.embedding(indices, self.weight, sparse=True)


class RowAdagrad(torch.optim.Optimizer):
    """Adagrad with one accumulator a row, for sparse gradients whose rows are distinct."""

    def __init__(self, params: Any, lr: float) -> None:
        super().__init__(params, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for table in group["params"]:
                if table not in self.state:
                    self.state[table] = {"squares": table.new_zeros(len(table))}
                rows, gradient = table.grad._indices()[0], table.grad._values()
                squares = self.state[table]["squares"].index_add_(0, rows, gradient.square().mean(1))
                table.index_add_(0, rows, gradient * (-group["lr"] / (squares[rows].sqrt() + 1e-9))[:, None])


def _distances(queries: Tensor, candidates: Tensor) -> Tensor:
    """(queries, candidates) Euclidean distances, by one matrix product."""
    squares = torch.addmm(candidates.square().sum(1), queries, candidates.T, alpha=-2)
    return (squares + queries.square().sum(1, keepdim=True)).clamp_min(1e-6).sqrt()


class TransE(ERModel):
    """Trained on `with_reciprocals`, so it only ever predicts tails."""

    def __init__(self, facts: CoreTriplesFactory, dim: int, seed: int) -> None:
        super().__init__(
            triples_factory=facts,
            interaction=TransEInteraction(p=2),
            entity_representations=SparseTable(facts.num_entities, dim),
            relation_representations=SparseTable(facts.num_relations, dim),
            loss=CrossEntropyLoss(reduction="sum"),
            random_seed=seed,
        )

    def score_batch(self, triples: Tensor, negatives: Tensor) -> tuple[Tensor, Tensor]:
        """Scores of the triples, (batch, 1), and of each with each negative as its tail, (batch, negatives)."""
        entities = _looked_up(self.entity_representations[0], torch.cat([triples[:, 0], triples[:, 2], negatives]))
        heads, tails, others = entities.split([len(triples), len(triples), len(negatives)])
        relations = _looked_up(self.relation_representations[0], triples[:, 1])
        return self.interaction.score_hrt(h=heads, r=relations, t=tails), -_distances(heads + relations, others)

    def score_t(self, hr_batch: Tensor, *, tails: Tensor | None = None, **_: Any) -> Tensor:
        entities, relations = self.entity_representations[0], self.relation_representations[0]
        return -_distances(entities(hr_batch[:, 0]) + relations(hr_batch[:, 1]), entities(tails))


def _looked_up(table: Representation, indices: Tensor) -> Tensor:
    rows, places = indices.unique(return_inverse=True)
    return table(rows).index_select(0, places)


class TrueAnswers:
    """Which entities are right tails for a head and a relation."""

    def __init__(self, facts: CoreTriplesFactory) -> None:
        self._relations, tails = facts.num_relations, facts.mapped_triples[:, 2]
        self._queries_by_tail = self._queries(facts.mapped_triples)[tails.argsort()]
        self._counts = torch.bincount(tails, minlength=facts.num_entities)
        self._ends = self._counts.cumsum(0)

    def _queries(self, triples: Tensor) -> Tensor:
        return triples[:, 0] * self._relations + triples[:, 1]

    def mask(self, triples: Tensor, candidates: Tensor) -> Tensor:
        """(triples, candidates). It reads only the candidates' own facts."""
        counts = self._counts[candidates]
        columns = torch.repeat_interleave(counts)
        offsets = self._ends[candidates] - counts.cumsum(0)
        answered = self._queries_by_tail[torch.arange(len(columns)) + offsets[columns]]
        distinct, places = self._queries(triples).unique(return_inverse=True)
        rows = torch.searchsorted(distinct, answered).clamp_max(len(distinct) - 1)
        found = distinct[rows] == answered
        mask = torch.zeros(len(distinct), len(candidates), dtype=torch.bool)
        mask[rows[found], columns[found]] = True
        return mask[places]


class Batches:
    """Shuffled passes over the triples, each batch with one set of random entities as its negatives."""

    def __init__(self, facts: CoreTriplesFactory, size: int, negatives: int, passes: int) -> None:
        self.facts, self.size, self.negatives, self.passes = facts, size, negatives, passes

    def __len__(self) -> int:
        return self.passes * math.ceil(self.facts.num_triples / self.size)

    def __iter__(self) -> Iterator[dict[str, Tensor]]:
        answers = TrueAnswers(self.facts)
        for _ in range(self.passes):
            for rows in torch.randperm(self.facts.num_triples).split(self.size):
                positives = self.facts.mapped_triples[rows]
                negatives = torch.randint(self.facts.num_entities, (self.negatives,))
                yield {"positives": positives, "negatives": negatives, "true": answers.mask(positives, negatives)}


class SharedNegativesLoop(SLCWATrainingLoop):
    """All passes make one PyKEEN epoch, because PyKEEN runs the garbage collector after each of its own."""

    def __init__(self, model: TransE, batches: Batches, learning_rate: float, advance: Callable[[int], None]) -> None:
        optimizer = RowAdagrad(model.get_grad_params(), learning_rate)
        super().__init__(
            model=model, triples_factory=batches.facts, optimizer=optimizer, automatic_memory_optimization=False
        )
        self.transe, self.batches, self.advance = model, batches, advance

    def run(self) -> None:
        self.train(self.batches.facts, num_epochs=1, batch_size=self.batches.size, use_tqdm=False)

    def _create_training_data_loader(self, *_: Any, **__: Any) -> Any:
        return self.batches

    def _process_batch(self, batch: Any, *_: Any, **__: Any) -> Tensor:
        self.advance(1)
        positives, negatives, true = (batch[name].to(self.device) for name in ("positives", "negatives", "true"))
        right, wrong = self.transe.score_batch(positives, negatives)
        return self.loss.process_slcwa_scores(right, wrong.masked_fill(true, -torch.inf))


def with_reciprocals(triples: np.ndarray, entities: int, relations: int) -> CoreTriplesFactory:
    """Relation r + `relations` is the reciprocal of r, so that a head is predicted as the tail of a reciprocal."""
    both_ways = torch.from_numpy(np.concatenate([triples, triples[:, ::-1] + [0, relations, 0]]))
    return CoreTriplesFactory(both_ways, num_entities=entities, num_relations=2 * relations)


@torch.no_grad()
def filtered_ranks(model: TransE, asked: CoreTriplesFactory, known: CoreTriplesFactory) -> np.ndarray:
    """The rank of each asked tail among all entities, less other known answers. A tie counts half.

    PyKEEN's evaluator gives the same, but compares every batch with every known triple, and takes gigabytes for it.
    """
    answers, everyone = TrueAnswers(known), torch.arange(known.num_entities)
    ranks = torch.empty(asked.num_triples)
    size = max(1, _SCORES_AT_ONCE // known.num_entities)
    for triples, out in zip(asked.mapped_triples.split(size), ranks.split(size), strict=True):
        scores = model.score_t(triples[:, :2].to(model.device)).cpu()
        others = answers.mask(triples, everyone).scatter_(1, triples[:, 2:], False)
        out[:] = Ranks.from_scores(scores.gather(1, triples[:, 2:]), scores.masked_fill_(others, torch.nan)).realistic
    return ranks.numpy()
