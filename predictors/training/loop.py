"""The one training loop, for every network."""

import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import product

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kgevent.console import progress
from kgevent.device import pick_device
from kgevent.errors import KgeventError
from kgevent.predictors.models import MODELS
from kgevent.predictors.models.base import Network, Shape
from kgevent.predictors.models.batch import Batch
from kgevent.predictors.models.stacked import Blend, Stacked, linear_logits
from kgevent.predictors.samples.dataset import Dataset
from kgevent.predictors.samples.labels import Parts, Samples, sample_weights
from kgevent.predictors.samples.linear_path import LinearPath
from kgevent.predictors.settings import TrainSettings

RUN_LENGTH = 4  # a stock's samples are batched in runs, whose windows share most of their days
PATIENCE_EPOCHS, PATIENCE_STEPS = 2, 200  # both must pass without a better validation loss
MIN_GAIN = 1e-3  # a smaller one is kept, but buys no more time
PACE_AFTER_STEPS, PACE_GROWTH = 100, 1.1
NETWORK_SHARES = tuple(0.8**step for step in range(12))
LINEAR_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)  # of the linear path's reading of the news
WEIGHT_DECAY = 0.1
INPUT_DROPOUT = 0.15
RIDGE = 20  # the precision of the prior on sparse weights
MAX_BATCH_TOKENS = 150_000


def train_network(
    shape: Shape, path: LinearPath, dataset: Dataset, parts: Parts, settings: TrainSettings, seed: int
) -> tuple[Stacked, list[dict]]:
    """The running average of the weights at its best validation loss, on the CPU, and the losses of each epoch."""
    device = pick_device(settings.device)
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        return _TrainingLoop(MODELS[settings.model](shape), path, dataset, parts, settings, device).run(seed)


class _TrainingLoop:
    def __init__(
        self,
        network: Network,
        path: LinearPath,
        dataset: Dataset,
        parts: Parts,
        settings: TrainSettings,
        device: torch.device,
    ) -> None:
        self.network, self.dataset, self.settings, self.device = network.to(device), dataset, settings, device
        self.average, self.path = deepcopy(self.network).eval(), path
        self.matrix = dataset.items.matrix.to(device)
        self.parts, training = parts, parts.train[parts.train.evaluated]
        self.size = int(np.clip(len(training) // 50, 32, 256))
        if "sentences" in network.READS:  # whole articles would not fit in memory at that size
            probe = training[np.linspace(0, len(training) - 1, 32, dtype=int)]
            tokens = dataset.batch(probe.days, probe.tickers).rows.numel() / len(probe)
            self.size = int(np.clip(MAX_BATCH_TOKENS // max(tokens, 1), 4, self.size))
        sparse = network.sparse_weights()
        dense = [weight for weight in network.parameters() if all(weight is not other for other in sparse)]
        groups: list[dict] = [
            {"params": dense, "lr": settings.learning_rate},
            {"params": sparse, **_ridge_options(len(training), self.size)},
        ]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)
        self.steps = 0
        self.pace: float | None = None

    def run(self, seed: int) -> tuple[Stacked, list[dict]]:
        random, validation_random = np.random.default_rng(seed).spawn(2)
        validation = list(self._batches(self.parts.valid, 2 * self.size, validation_random))
        best, best_loss, gained_at, history = Stacked(self.average, self.path.blend(1, 0)), math.inf, (0, 0), []
        with progress(f"{self.settings.model}, seed {seed}", self.settings.epochs) as advance:
            for epoch in range(self.settings.epochs):
                training_loss = self._train_epoch(list(self._batches(self.parts.train, self.size, random)))
                loss, blend = self._validate(validation)
                if not math.isfinite(loss):
                    raise KgeventError(f"Training diverged in epoch {epoch + 1}. Lower --learning-rate.")
                history.append({"train": training_loss, "valid": loss})
                if loss < best_loss - MIN_GAIN:
                    gained_at = epoch, self.steps
                if loss < best_loss:
                    best, best_loss = Stacked(deepcopy(self.average), blend), loss
                if epoch - gained_at[0] >= PATIENCE_EPOCHS and self.steps - gained_at[1] >= PATIENCE_STEPS:
                    break
                if self.network.self_paced and self.steps >= PACE_AFTER_STEPS:
                    # At first a sample with the loss of a guess counts half. Less would lock in early mistakes.
                    self.pace = self.pace * PACE_GROWTH if self.pace else 2 * math.log(len(self.parts.cuts) + 1)
                advance(1)
        return best.cpu().requires_grad_(False), history

    def _batches(
        self, samples: Samples, size: int, random: np.random.Generator
    ) -> Iterator[tuple[Samples, np.ndarray]]:
        """Samples and their weights. The quiet days together weigh no more than the days with news."""
        quiet = ~samples.evaluated & (samples.labels >= 0)
        share = min(1.0, samples.evaluated.sum() / max(quiet.sum(), 1))
        if "graph" in self.network.READS:
            weights, rows = samples.evaluated + quiet * share, np.arange(len(samples))
            groups = np.unique(samples.days, return_inverse=True)[1]
        else:
            weights = np.ones(len(samples))
            rows = np.flatnonzero(samples.evaluated | (random.random(len(samples)) < share))
            rows = rows[np.argsort(samples.tickers[rows], kind="stable")]
            groups = (np.arange(len(rows)) + random.integers(RUN_LENGTH)) // RUN_LENGTH
        weights = weights * sample_weights(samples, self.parts, self.settings)
        count = min(math.ceil(samples.evaluated.sum() / size), groups[-1] + 1)
        numbers = (random.permutation(groups[-1] + 1) % count)[groups]
        for chosen in np.split(rows[np.argsort(numbers, kind="stable")], np.bincount(numbers).cumsum()[:-1]):
            if len(chosen):
                yield samples[chosen], weights[chosen]

    def _forward(self, network: Network, samples: Samples, weights: np.ndarray) -> tuple[Tensor, ...]:
        """The network's logits, the linear path's without the news and with it, the labels and the weights."""
        batch = replace(self.dataset.batch(samples.days, samples.tickers), matrix=self.matrix).to(self.device)
        if network.training:
            batch = _with_input_dropout(batch)
        labels = torch.from_numpy(samples.labels).to(self.device)
        linear = (linear_logits(batch, *self.path.blend(0, share)[1:]) for share in (0, 1))
        return network(batch).logits, *linear, labels, torch.as_tensor(weights, dtype=torch.float32, device=self.device)

    def _train_epoch(self, batches: list[tuple[Samples, np.ndarray]]) -> float:
        seen = []
        for batch in batches:
            # The linear path has seen these labels, and would leave the network too little to learn from.
            logits, plain, _, labels, weights = self._forward(self.network, *batch)
            losses = _losses(logits + plain, labels)
            seen.append(losses.detach()[weights > 0])
            if self.pace:
                weights = weights * self_paced_weights(losses.detach(), self.pace)
            self.optimiser.zero_grad()
            ((losses * weights).sum() / weights.sum().clamp(min=1)).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=self.device.type != "mps")
            self.optimiser.step()
            self.steps += 1
            with torch.no_grad():
                for averaged, current in zip(self.average.parameters(), self.network.parameters(), strict=True):
                    averaged.lerp_(current, max(1 / max(len(batches), 20), 2 / (self.steps + 1)))
        return float(torch.cat(seen).mean())

    @torch.no_grad()
    def _validate(self, batches: list[tuple[Samples, np.ndarray]]) -> tuple[float, Blend]:
        """The loss, and the blend that gives it. A network that grows too sure of itself, as self-pacing
        makes it, has a rising raw loss even while it improves."""
        outputs = [self._forward(self.average, *batch) for batch in batches]
        logits, plain, linear, labels, weights = map(torch.cat, zip(*outputs, strict=True))
        loss, *shares = min(
            (float(_losses(logits * own + plain.lerp(linear, other), labels) @ weights / weights.sum()), own, other)
            for own, other in product(NETWORK_SHARES, LINEAR_SHARES)
        )
        return loss, self.path.blend(*shares)


def _ridge_options(samples: int, batch_size: int) -> dict[str, float]:
    """AdamW's options for the weights of rare features, which should end up as ridge regression would set them.

    Adam divides each step by the gradient's usual size plus `eps`, which would blow a rare feature up. An `eps` of 1
    dwarfs these gradients, so a step is that of gradient descent with momentum. The weight decay is the ridge penalty
    for one sample, and at this rate it takes a weight to 1/e of itself in two epochs.
    """
    return {"eps": 1.0, "weight_decay": RIDGE / samples, "lr": batch_size / (2 * RIDGE)}


def _losses(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels, reduction="none", ignore_index=-1)


def _with_input_dropout(batch: Batch) -> Batch:
    """Dropout of whole items and of prices. A network that never missed an input could give each one a constant push
    that the others cancel, and its attributions would show those pushes instead of the causes."""
    prices = batch.prices * (torch.rand_like(batch.prices[:, :1, :1]) >= INPUT_DROPOUT)
    return replace(batch, gates=(torch.rand_like(batch.gates) >= INPUT_DROPOUT).float(), prices=prices)


def self_paced_weights(losses: Tensor, pace: float) -> Tensor:
    """The v in [0, 1] that minimises v * loss + pace / 2 * (v^2 - 2v): hard samples wait until the pace has grown."""
    return (1 - losses / pace).clamp(min=0)
