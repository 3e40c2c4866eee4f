"""The one training loop, for every network."""

import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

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
from kgevent.predictors.samples.dataset import Dataset
from kgevent.predictors.samples.labels import Parts, Samples
from kgevent.predictors.settings import TrainSettings

RUN_LENGTH = 4  # a stock's samples are batched in runs, whose windows share most of their days
PATIENCE_EPOCHS, PATIENCE_STEPS = 2, 200  # both must pass without a better validation loss
MIN_GAIN = 1e-3  # a smaller one is kept, but buys no more time
MAX_WEIGHT = 2.5  # the sign of a small move is mostly noise, so a sample weighs as much as its move, up to this
PACE_AFTER_STEPS, PACE_GROWTH = 100, 1.1
LOGIT_SCALES = tuple(0.8**step for step in range(12))
WEIGHT_DECAY = 0.1
INPUT_DROPOUT = 0.15
RIDGE = 20  # the precision of the prior on sparse weights
MAX_BATCH_TOKENS = 150_000


def train_network(
    shape: Shape, dataset: Dataset, parts: Parts, settings: TrainSettings, seed: int
) -> tuple[Network, list[dict]]:
    """The running average of the weights at its best validation loss, on the CPU, and the losses of each epoch."""
    device = pick_device(settings.device)
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        return _TrainingLoop(MODELS[settings.model](shape), dataset, parts, settings, device).run(seed)


class _TrainingLoop:
    def __init__(
        self, network: Network, dataset: Dataset, parts: Parts, settings: TrainSettings, device: torch.device
    ) -> None:
        self.network, self.dataset, self.settings, self.device = network.to(device), dataset, settings, device
        self.average = deepcopy(self.network).eval()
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
        weighted = settings.classes == 2 and "equal-weights" not in settings.ablations
        self.typical_move = float(np.abs(training.returns).mean()) if weighted else 0.0
        self.steps = 0
        self.pace: float | None = None

    def run(self, seed: int) -> tuple[Network, list[dict]]:
        random, validation_random = np.random.default_rng(seed).spawn(2)
        validation = list(self._batches(self.parts.valid, 2 * self.size, validation_random))
        best, best_loss, gained_at, history = deepcopy(self.average), math.inf, (0, 0), []
        with progress(f"{self.settings.model}, seed {seed}", self.settings.epochs) as advance:
            for epoch in range(self.settings.epochs):
                training_loss = self._train_epoch(list(self._batches(self.parts.train, self.size, random)))
                loss, logit_scale = self._validate(validation)
                if not math.isfinite(loss):
                    raise KgeventError(f"Training diverged in epoch {epoch + 1}. Lower --learning-rate.")
                history.append({"train": training_loss, "valid": loss})
                if loss < best_loss - MIN_GAIN:
                    gained_at = epoch, self.steps
                if loss < best_loss:
                    best, best_loss = deepcopy(self.average), loss
                    best.scale_logits(logit_scale)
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
        if self.typical_move:
            weights = weights * np.nan_to_num(np.abs(samples.returns) / self.typical_move).clip(0.01, MAX_WEIGHT)
        count = min(math.ceil(samples.evaluated.sum() / size), groups[-1] + 1)
        numbers = (random.permutation(groups[-1] + 1) % count)[groups]
        for chosen in np.split(rows[np.argsort(numbers, kind="stable")], np.bincount(numbers).cumsum()[:-1]):
            if len(chosen):
                yield samples[chosen], weights[chosen]

    def _forward(self, network: Network, samples: Samples, weights: np.ndarray) -> tuple[Tensor, Tensor, Tensor]:
        """Logits, labels and weights, on the device."""
        batch = replace(self.dataset.batch(samples.days, samples.tickers), matrix=self.matrix).to(self.device)
        if network.training:
            batch = _with_input_dropout(batch)
        labels = torch.from_numpy(samples.labels).to(self.device)
        return network(batch).logits, labels, torch.as_tensor(weights, dtype=torch.float32, device=self.device)

    def _train_epoch(self, batches: list[tuple[Samples, np.ndarray]]) -> float:
        seen = []
        for samples, sample_weights in batches:
            logits, labels, weights = self._forward(self.network, samples, sample_weights)
            losses = _losses(logits, labels)
            seen.append(losses.detach()[weights > 0])
            if self.pace:
                weights = weights * self_paced_weights(losses.detach(), self.pace)
            self.optimiser.zero_grad()
            ((losses * weights).sum() / weights.sum().clamp(min=1)).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
            self.optimiser.step()
            self.steps += 1
            with torch.no_grad():
                for averaged, current in zip(self.average.parameters(), self.network.parameters(), strict=True):
                    averaged.lerp_(current, max(1 / max(len(batches), 20), 2 / (self.steps + 1)))
        return float(torch.cat(seen).mean())

    @torch.no_grad()
    def _validate(self, batches: list[tuple[Samples, np.ndarray]]) -> tuple[float, float]:
        """The loss, and the factor on the logits that gives it. Self-pacing hides the samples that a network gets
        wrong, so it grows too sure of itself, and its raw loss would rise even while it improves."""
        outputs = [self._forward(self.average, *batch) for batch in batches]
        logits, labels, weights = map(torch.cat, zip(*outputs, strict=True))
        factors = LOGIT_SCALES if self.network.self_paced else (1.0,)
        return min((float(_losses(logits * factor, labels) @ weights / weights.sum()), factor) for factor in factors)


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
