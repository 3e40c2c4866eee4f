"""Precision, recall and their harmonic mean."""

from dataclasses import dataclass


@dataclass
class Tally:
    """`right` of `found` things were right, and `recalled` of `wanted` ones were found. Parts of a thing may count."""

    right: float = 0
    found: float = 0
    recalled: float = 0
    wanted: float = 0

    @property
    def precision(self) -> float:
        return self.right / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.recalled / self.wanted if self.wanted else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / ((self.precision + self.recall) or 1)

    def __str__(self) -> str:
        return f"F1 {self.f1:.3f} (precision {self.precision:.3f}, recall {self.recall:.3f})"
