"""Minimise an objective, with early stopping, a loss curve, and checkpoints between epochs."""

import json
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from kgevent.console import log, progress
from kgevent.embedding.networks.slots import Slots
from kgevent.errors import KgeventError
from kgevent.store import files

PATIENCE = 2
CHECKPOINT_SECONDS = 3  # shorter epochs are quicker to redo than to save
MIN_GAIN = 0.005  # of the best validation loss
VALIDATION_SHARE = 0.05
MAX_VALIDATION = 4096


class Objective(nn.Module):
    """A loss over numbered events. Its parameters are all that training may change."""

    batch_size = 256
    learning_rate = 1e-3
    word_rate = link_rate = 0.0  # plain gradient descent on the word and entity tables, so that rare rows hardly move

    def prepare(self, seed: int) -> None:
        """Any training that comes before the first epoch."""

    def losses(self, events: np.ndarray, random: np.random.Generator) -> dict[str, Tensor]:
        """Terms to be summed. Early stopping ignores the one named "penalty"."""
        raise NotImplementedError


@dataclass(frozen=True)
class Checkpoint:
    """Where training resumes from. The file's name must depend on all that training depends on."""

    path: Path

    def save(self, parts: dict[str, dict[str, Tensor]], curve: list[dict[str, float]]) -> None:
        flat = {f"{part}/{name}": t.cpu() for part, state in parts.items() for name, t in state.items()}
        flat["curve"] = torch.frombuffer(bytearray(json.dumps(curve).encode()), dtype=torch.uint8)
        files.write_tensors(self.path, flat)

    def load(self) -> tuple[dict[str, dict[str, Tensor]], list[dict[str, float]]]:
        flat = files.read_tensors(self.path, "pt")
        curve = json.loads(flat.pop("curve").numpy().tobytes())
        parts: dict[str, dict[str, Tensor]] = {}
        for key, tensor in flat.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = tensor.clone()
        return parts, curve


class Adam:
    """torch's fused Adam. Its `Optimizer` class imports the compiler, which would add 0.9 s to every `embed`."""

    def __init__(self, parameters: list[nn.Parameter], rate: float) -> None:
        self._parameters, self._rate = parameters, rate
        self.state: dict[str, Tensor] = {}
        for n, p in enumerate(parameters):
            self.state |= {f"mean.{n}": torch.zeros_like(p), f"square.{n}": torch.zeros_like(p)}
            self.state[f"step.{n}"] = p.new_zeros(())

    @torch.no_grad()
    def step(self) -> None:
        used = {number: p.grad for number, p in enumerate(self._parameters) if p.grad is not None}
        means, squares, steps = ([self.state[f"{kind}.{n}"] for n in used] for kind in ("mean", "square", "step"))
        adam(
            [self._parameters[number] for number in used], list(used.values()), means, squares, [], steps, fused=True,
            amsgrad=False, beta1=0.9, beta2=0.999, lr=self._rate, weight_decay=0, eps=1e-8, maximize=False,
        )  # fmt: skip


class Trainer:
    """Validates on the last events. Each epoch has a random stream of its own, so resuming changes nothing."""

    def __init__(self, objective: Objective, events: int, seed: int, checkpoint: Checkpoint | None = None) -> None:
        self.objective, self.seed, self.checkpoint = objective, seed, checkpoint
        held_out = min(int(events * VALIDATION_SHARE), MAX_VALIDATION)
        self.training, self.validation = np.arange(events - held_out), np.arange(events - held_out, events)
        self.slots = next(module for module in objective.modules() if isinstance(module, Slots))
        self.tables = [self.slots.words, self.slots.links]
        self.dense = [p for p in objective.parameters() if p.requires_grad and not any(p is t for t in self.tables)]
        self.optimiser = Adam(self.dense, objective.learning_rate)
        self.curve: list[dict[str, float]] = []
        self.best: dict[str, Tensor] = {}

    def run(self, epochs: int) -> list[dict[str, float]]:
        """Leave the objective at its best epoch, and return the loss curve."""
        self.objective.prepare(self.seed)
        if self.checkpoint and self.checkpoint.path.exists():
            self._resume(self.checkpoint)
        self.slots.sparse, saved_at = True, time.monotonic()
        while len(self.curve) < epochs and len(self.curve) - self._best_epoch() < PATIENCE:
            self.curve.append(self._epoch(len(self.curve) + 1))
            if self._best_epoch() == len(self.curve):
                self.best = {name: tensor.clone() for name, tensor in self._state().items()}
            if self.checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                parts = {"now": self._state(), "best": self.best, "adam": self.optimiser.state}
                self.checkpoint.save(parts, self.curve)
                saved_at = time.monotonic()
        self.objective.load_state_dict(self.best, strict=False)
        self.objective.zero_grad()
        self.slots.sparse = False
        return self.curve

    def step(self, events: np.ndarray, random: np.random.Generator) -> dict[str, float]:
        losses = self.objective.losses(events, random)
        self.objective.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        self.optimiser.step()
        for table, rate in zip(self.tables, (self.objective.word_rate, self.objective.link_rate), strict=True):
            if table.grad is not None:
                table.data.add_(table.grad, alpha=-rate)
        return {name: loss.item() for name, loss in losses.items()}

    def _epoch(self, number: int) -> dict[str, float]:
        random = np.random.default_rng([self.seed, number])
        batches, steps = self._batches(random.permutation(self.training)), []
        with progress(f"Epoch {number}", len(batches)) as advance:
            for batch in batches:
                steps.append(self.step(batch, random))
                advance(1)
        means = {name: float(np.mean([step[name] for step in steps])) for name in steps[0]}
        return {"epoch": number, **means, "validation": self._validate()}

    @torch.no_grad()
    def _validate(self) -> float:
        random = np.random.default_rng([self.seed, 0])
        batches = self._batches(self.validation if len(self.validation) else self.training)
        losses = [self.objective.losses(batch, random) for batch in batches]
        return sum(loss.item() for terms in losses for name, loss in terms.items() if name != "penalty") / len(losses)

    def _batches(self, events: np.ndarray) -> list[np.ndarray]:
        return np.array_split(events, -(-len(events) // self.objective.batch_size))

    def _best_epoch(self) -> int:
        best, lowest = 0, float("inf")
        for number, entry in enumerate(self.curve, 1):
            if entry["validation"] < lowest * (1 - MIN_GAIN):
                best, lowest = number, entry["validation"]
        return best

    def _state(self) -> dict[str, Tensor]:
        return {name: p.detach() for name, p in self.objective.named_parameters() if p.requires_grad}

    def _resume(self, checkpoint: Checkpoint) -> None:
        try:
            parts, self.curve = checkpoint.load()
        except KgeventError:
            log.warning(f"{checkpoint.path} is damaged, so training starts again.")
            return
        self.objective.load_state_dict(parts["now"], strict=False)
        self.best = parts["best"]
        for name, tensor in self.optimiser.state.items():
            tensor.copy_(parts["adam"][name])
        log.info(f"Resuming after epoch {len(self.curve)}.")
