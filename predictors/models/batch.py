"""What a network reads: indices into one matrix of vectors, and no padded copy of it."""

from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

ROLES = ("actor", "object", "other")
ACTOR, OBJECT, OTHER = range(len(ROLES))


@dataclass(frozen=True)
class Batch:
    """B samples, each a window of W cells. A cell is one stock's news of one day, and windows share cells.

    An item is an event, a document or a sentence. The N items are sorted by cell, then by time.
    """

    matrix: Tensor  # (rows, dim): the vectors of all events, documents or words
    rows: Tensor  # (N,) into `matrix`; for sentences (N, tokens), padded with 0
    roles: Tensor  # (N,) the role of the cell's stock
    cells: Tensor  # (N,)
    gates: Tensor  # (N,) scales each item's input: ones, except during attribution
    items: Tensor  # (N,) which of the data set's items these are
    cell_count: int
    windows: Tensor  # (B, W) cells, oldest first
    prices: Tensor  # (B, W, features)
    edges: Tensor | None = None  # (2, E) between samples of one day
    articles: Tensor | None = None  # (N,) equal for the sentences of one article in one cell
    in_abstract: Tensor | None = None  # (N,)
    names: Tensor | None = None  # (N, tokens) which tokens name the stock
    firms: Tensor | None = None  # (N, dim) the mean word vector of the stock's name
    leans: Tensor | None = None  # (N, 2) the linear path's: a document's lean and a 1, on the item that carries it
    volatility: Tensor | None = None  # (B, 2) the lean of past volatility, and what reading the news adds to it

    def copies(self, keep: Tensor) -> "Batch":
        """K independent copies of the batch in one. Copy k holds the items where `keep` (K, N) is true."""
        copy, item = keep.nonzero(as_tuple=True)
        every = torch.arange(len(keep), device=keep.device)
        per_item = ("rows", "roles", "gates", "items", "in_abstract", "names", "firms", "leans")
        changes: dict[str, Any] = {
            name: getattr(self, name)[item] for name in per_item if getattr(self, name) is not None
        }
        if self.articles is not None:
            changes["articles"] = self.articles[item] + copy * len(self.articles)
        if self.volatility is not None:
            changes["volatility"] = self.volatility.repeat(len(keep), 1)
        if self.edges is not None:
            changes["edges"] = (self.edges[:, None] + every[:, None] * len(self.windows)).flatten(1)
        return replace(
            self,
            cells=self.cells[item] + copy * self.cell_count,
            cell_count=len(keep) * self.cell_count,
            windows=(self.windows + every[:, None, None] * self.cell_count).flatten(0, 1),
            prices=self.prices.repeat(len(keep), 1, 1),
            **changes,
        )

    def to(self, device: torch.device) -> "Batch":
        moved: dict[str, Any] = {
            name: value.to(device) if isinstance(value, Tensor) else value for name, value in vars(self).items()
        }
        return Batch(**moved)
