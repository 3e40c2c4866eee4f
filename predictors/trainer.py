"""The one training loop, for every network."""

import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace

import numpy as np
import torch
from torch.nn import functional

from kgevent.console import progress
from kgevent.device import pick_device
from kgevent.errors import KgeventError
from kgevent.predictors.dataset import Dataset
from kgevent.predictors.models import network_class
from kgevent.predictors.models.base import Network, Shape
from kgevent.predictors.samples import Parts, Samples
from kgevent.predictors.settings import TrainSettings

RUN_LENGTH = 4  # a stock's samples are batched in runs, whose windows share most of their days
PATIENCE_EPOCHS, PATIENCE_STEPS = 2, 200  # both must pass without a better validation loss
MIN_GAIN = 1e-3  # a smaller one is kept, but buys no more time
MAX_WEIGHT = 2.5  # the sign of a small move is mostly noise, so a sample weighs as much as its move, up to this
PACE_GROWTH = 1.1
WEIGHT_DECAY = 0.1
SCORING_BATCH = 1024


def train_network(
    shape: Shape, dataset: Dataset, parts: Parts, settings: TrainSettings, seed: int
) -> tuple[Network, list[dict]]:
    """The running average of the weights at its best validation loss, on the CPU, and the losses of each epoch."""
    device = pick_device(settings.device)
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        return _Trainer(network_class(settings.model)(shape), dataset, settings, device).run(parts, seed)


class _Trainer:
    def __init__(self, network: Network, dataset: Dataset, settings: TrainSettings, device: torch.device) -> None:
        self.network, self.dataset, self.settings, self.device = network.to(device), dataset, settings, device
        self.average = deepcopy(self.network).eval()
        self.matrix = dataset.items.matrix.to(device)
        assert settings.learning_rate is not None
        self.optimiser = torch.optim.AdamW(
            network.parameters(), settings.learning_rate, weight_decay=WEIGHT_DECAY, fused=True
        )
        self.steps = 0
        self.typical_move = 0.0
        self.pace: float | None = None

    def run(self, parts: Parts, seed: int) -> tuple[Network, list[dict]]:
        random = np.random.default_rng(seed)
        size = int(np.clip(parts.train.judged.sum() // 50, 32, 256))
        if self.settings.classes == 2 and "equal-weights" not in self.settings.ablations:
            self.typical_move = float(np.abs(parts.train.returns[parts.train.judged]).mean())
        validation = list(self._batches(parts.valid, SCORING_BATCH // 2, random))
        best, best_loss, gained_at, history = deepcopy(self.average), math.inf, (0, 0), []
        with progress(f"{self.settings.model}, seed {seed}", self.settings.epochs) as advance:
            for epoch in range(self.settings.epochs):
                losses = self._train_epoch(list(self._batches(parts.train, size, random)))
                loss = self._validate(validation)
                if not math.isfinite(loss):
                    raise KgeventError(f"Training diverged in epoch {epoch + 1}. Lower --learning-rate.")
                history.append({"train": float(losses.mean()), "valid": loss})
                if loss < best_loss - MIN_GAIN:
                    gained_at = epoch, self.steps
                if loss < best_loss:
                    best, best_loss = deepcopy(self.average), loss
                if epoch - gained_at[0] >= PATIENCE_EPOCHS and self.steps - gained_at[1] >= PATIENCE_STEPS:
                    break
                if self.network.self_paced:
                    self.pace = self.pace * PACE_GROWTH if self.pace else 2 * float(losses.median())
                advance(1)
        return best.cpu().requires_grad_(False), history

    def _batches(
        self, samples: Samples, size: int, random: np.random.Generator
    ) -> Iterator[tuple[Samples, np.ndarray]]:
        """Samples and their weights. The quiet days together weigh no more than the days with news."""
        quiet = ~samples.judged & (samples.labels >= 0)
        share = min(1.0, samples.judged.sum() / max(quiet.sum(), 1))
        if self.network.READS_GRAPH:
            weights, rows = samples.judged + quiet * share, np.arange(len(samples))
            groups = np.unique(samples.days, return_inverse=True)[1]
        else:
            weights, rows = (
                np.ones(len(samples)),
                np.flatnonzero(samples.judged | (random.random(len(samples)) < share)),
            )
            rows = rows[np.argsort(samples.tickers[rows], kind="stable")]
            groups = (np.arange(len(rows)) + random.integers(RUN_LENGTH)) // RUN_LENGTH
        if self.typical_move:
            weights = weights * np.nan_to_num(np.abs(samples.returns) / self.typical_move).clip(0.01, MAX_WEIGHT)
        count = min(math.ceil(samples.judged.sum() / size), groups[-1] + 1)
        numbers = (random.permutation(groups[-1] + 1) % count)[groups]
        for chosen in np.split(rows[np.argsort(numbers, kind="stable")], np.bincount(numbers).cumsum()[:-1]):
            if len(chosen):
                yield samples[chosen], weights[chosen]

    def _losses(self, network: Network, samples: Samples, weights: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        batch = replace(self.dataset.batch(samples.days, samples.tickers), matrix=self.matrix).to(self.device)
        labels = torch.from_numpy(samples.labels).to(self.device)
        losses = functional.cross_entropy(network(batch).logits, labels, reduction="none", ignore_index=-1)
        return losses, torch.as_tensor(weights, dtype=losses.dtype, device=self.device)

    def _train_epoch(self, batches: list[tuple[Samples, np.ndarray]]) -> torch.Tensor:
        seen = []
        for samples, sample_weights in batches:
            losses, weights = self._losses(self.network, samples, sample_weights)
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
        return torch.cat(seen)

    @torch.no_grad()
    def _validate(self, batches: list[tuple[Samples, np.ndarray]]) -> float:
        losses, weights = map(torch.cat, zip(*(self._losses(self.average, *batch) for batch in batches), strict=True))
        return float((losses * weights).sum() / weights.sum())


def self_paced_weights(losses: torch.Tensor, pace: float) -> torch.Tensor:
    """The v in [0, 1] that minimises v * loss + pace / 2 * (v^2 - 2v): hard samples wait until the pace has grown."""
    return (1 - losses / pace).clamp(min=0)


@torch.no_grad()
def class_probabilities(networks: list[Network], dataset: Dataset, days: np.ndarray, tickers: np.ndarray) -> np.ndarray:
    """(seeds, samples, classes) for samples sorted by day. Each day is a batch, so no other day touches its result."""
    results = []
    for rows in np.split(np.arange(len(days)), np.flatnonzero(np.diff(days)) + 1):
        batch = dataset.batch(days[rows], tickers[rows])
        results.append(torch.stack([network(batch).logits.softmax(dim=1) for network in networks]).numpy())
    return np.concatenate(results, axis=1)
