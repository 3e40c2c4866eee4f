"""Everything that a user can choose about a predictor."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from kgevent.errors import KgeventError, check_choice
from kgevent.predictors.market.sessions import Target
from kgevent.predictors.models import MODELS
from kgevent.times import iso_date

COMMON_ABLATIONS = {
    "no-roles": "the stock does not see its role in an event",
    "no-linear-path": "the network alone reads the news, as published",
    "equal-weights": "with two classes, a small move counts as much as a large one",
}
COMMON_DEFAULTS = {"method": "ntn", "window": 1, "width": 64, "classes": 2, "learning_rate": 3e-3}
QUESTIONS = ("direction", "size")
SAMPLE_SETS = ("news", "all", "stocknet")
EXTRA_BASELINES = ("forest", "mlp")
RETRAIN_PERIODS = {"month": "M", "quarter": "Q", "year": "Y"}
_DATES = ("train_until", "valid_until", "test_until")
_COUNTS = ("horizon", "seeds", "epochs", "window", "width", "max_news")


@dataclass(frozen=True)
class TrainSettings:
    """docs/predictors.md describes each one. None stands for the model's own default, which `resolved` fills in."""

    model: str
    method: str | None = None
    target: str | None = None
    horizon: int = 1
    calendar: str | None = None
    keep_jumps: bool = False
    abnormal: bool = False
    all_news: bool = False
    train_until: str | None = None
    valid_until: str | None = None
    test_until: str | None = None
    retrain_every: str | None = None
    samples: str = "news"
    small_moves: tuple[float, float] | None = None
    abrupt: float = 0.03
    classes: int | None = None
    window: int | None = None
    width: int | None = None
    max_news: int | None = None
    ablations: tuple[str, ...] = ()
    baselines: tuple[str, ...] = ()
    shuffle_labels: bool = False
    epochs: int = 40
    learning_rate: float | None = None
    seeds: int = 3
    seed: int = 0
    device: str = "auto"
    predict: str = "direction"

    @property
    def move(self) -> Target:
        return Target(self.target or MODELS[self.model].TARGET, self.horizon)

    @property
    def move_name(self) -> str:
        return "abnormal move" if self.abnormal or self.move.is_event_study else "move"

    @property
    def reads_prices(self) -> bool:
        return self.reads("prices") and "no-prices" not in self.ablations

    def reads(self, what: str) -> bool:
        """Whether the network declares "prices", "graph" or "sentences"."""
        return what in MODELS[self.model].READS

    def resolved(self) -> "TrainSettings":
        """Checked, with the model's defaults filled in."""
        defaults: dict[str, Any] = COMMON_DEFAULTS | MODELS[self.model].DEFAULTS
        if self.predict == "size":
            defaults["classes"] = 2
        if self.move.is_event_study:  # it spans the day before the news too
            defaults["window"] = max(defaults["window"], 2)
        changes: dict[str, Any] = {name: value for name, value in defaults.items() if getattr(self, name) is None}
        for name in _DATES:
            if getattr(self, name) is not None:
                changes[name] = iso_date(getattr(self, name), _option(name))
        for name in ("ablations", "baselines"):
            chosen = getattr(self, name) or ()
            changes[name] = (chosen,) if isinstance(chosen, str) else tuple(dict.fromkeys(chosen))
        changes["small_moves"] = None if self.small_moves is None else tuple(self.small_moves)
        settings = replace(self, target=self.move.name, **changes)
        settings._check_numbers()
        settings._check_choices()
        return settings

    def _check_numbers(self) -> None:
        for name in (*_COUNTS, "learning_rate", "abrupt", "seed"):
            if not isinstance(value := getattr(self, name), Real) and (name, value) != ("max_news", None):
                raise KgeventError(f"{_option(name)} must be a number, not {value!r:.40}.")
        for name in _COUNTS:
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise KgeventError(f"{_option(name)} must be 1 or more, not {getattr(self, name)}.")
        for name in ("learning_rate", "abrupt"):
            if not 0 < getattr(self, name) < math.inf:
                raise KgeventError(f"{_option(name)} must be above 0, not {getattr(self, name)}.")
        if not 0 <= self.seed < 2**31:
            raise KgeventError(f"--seed must be from 0 to {2**31 - 1}, not {self.seed}.")
        if self.classes not in (2, 3):
            raise KgeventError(f"--classes must be 2 or 3, not {self.classes}.")
        if self.small_moves and not (len(self.small_moves) == 2 and self.small_moves[0] <= 0 <= self.small_moves[1]):
            raise KgeventError("--small-moves takes a return below zero and one above, as in -0.005 0.0055.")
        if self.move.is_event_study and self.horizon != 1:
            raise KgeventError("car3 always spans three days. Leave out --horizon, or give another --target.")
        dated = [name for name in _DATES if getattr(self, name)]
        for earlier, later in zip(dated, dated[1:], strict=False):
            if getattr(self, earlier) >= getattr(self, later):
                raise KgeventError(
                    f"{_option(later)} ({getattr(self, later)}) must be later than {_option(earlier)} "
                    f"({getattr(self, earlier)}), or the periods would overlap."
                )

    def _check_choices(self) -> None:
        check_choice("--predict", self.predict, QUESTIONS)
        if self.predict == "size" and (self.classes != 2 or self.small_moves):
            raise KgeventError(
                "--predict size has two classes, parted by --abrupt. Leave out --classes and --small-moves."
            )
        check_choice("--samples", self.samples, SAMPLE_SETS)
        if self.retrain_every is not None:
            check_choice("--retrain-every", self.retrain_every, RETRAIN_PERIODS)
        for baseline in self.baselines:
            check_choice("--baseline", baseline, EXTRA_BASELINES)
        for ablation in self.ablations:
            check_choice(f"--ablation of {self.model}", ablation, COMMON_ABLATIONS | MODELS[self.model].ABLATIONS)
        for what in MODELS[self.model].READS:
            check_choice(f"input in {self.model}'s READS", what, ("prices", "graph", "sentences"))
        if {"no-news", "no-prices"} <= set(self.ablations):
            raise KgeventError("no-news and no-prices together leave the model no input. Choose one.")


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")
