"""Let a sum of weights tell which weights it is made of, at no cost when nobody asks.

Rules add up named constants from a module of weights. While a trace runs, those constants are `Score`s: the same
numbers, which carry their names through the arithmetic.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

notes: list[Any] | None = None  # while a trace runs, the rules add their decisions to this


class Score(float):
    """A number, with the part of it that each named weight gave."""

    parts: dict[str, float]

    @classmethod
    def of(cls, value: float, parts: dict[str, float]) -> "Score":
        score = cls(value)
        score.parts = parts
        return score

    def __add__(self, other: float) -> "Score":
        parts: dict[str, Any] = Counter(self.parts)
        parts.update(parts_of(other))
        return Score.of(float(self) + float(other), parts)

    def __mul__(self, factor: float) -> "Score":
        return Score.of(float(self) * float(factor), {name: part * float(factor) for name, part in self.parts.items()})

    def __sub__(self, other: float) -> "Score":
        return self + other * -1

    __radd__, __rmul__ = __add__, __mul__


def parts_of(score: float) -> dict[str, float]:
    """The weights in a score that are not zero, by name."""
    parts = score.parts if isinstance(score, Score) else {"other": score}
    return {name: part for name, part in parts.items() if part}


@contextmanager
def traced(*weight_modules: ModuleType) -> Iterator[list[Any]]:
    """Yield the list of decisions that the rules make meanwhile, scored by the weights of these modules."""
    global notes
    originals = [{name: value for name, value in vars(module).items() if name.isupper()} for module in weight_modules]
    for module, weights in zip(weight_modules, originals, strict=True):
        vars(module).update({name: _named(name, weight) for name, weight in weights.items()})
    notes = []
    try:
        yield notes
    finally:
        notes = None
        for module, weights in zip(weight_modules, originals, strict=True):
            vars(module).update(weights)


def _named(name: str, weight: Any) -> Any:
    if isinstance(weight, dict):
        return {key: _named(f"{name}[{key}]", value) for key, value in weight.items()}
    return Score.of(weight, {name: weight})
