"""The filters that `events`, `study` and `similar` share, and the rows of a run's party table that pass them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kgevent.console import listed, log
from kgevent.errors import KgeventError, check_choice
from kgevent.store import files
from kgevent.tickers import ticker_key
from kgevent.times import iso_date

Choices = str | Iterable[str] | None
STATUSES = ("stated", "planned", "possible", "negated")
DIRECTIONS = {"1": 1, "+1": 1, "up": 1, "+": 1, "-1": -1, "down": -1, "-": -1, "0": 0, "none": 0}


@dataclass(frozen=True)
class Filters:
    """A row must pass all that are given. Each of the first five takes several values, as a list or with commas."""

    ticker: Choices = None
    type: Choices = None
    role: Choices = None
    direction: int | str | Iterable[int | str] | None = None
    status: Choices = None
    since: str | date | None = None
    until: str | date | None = None
    like: str | None = None

    def __post_init__(self) -> None:
        for name in ("since", "until"):
            if (day := getattr(self, name)) is not None:
                object.__setattr__(self, name, iso_date(day, f"--{name}"))
        if self.since and self.until and str(self.since) > str(self.until):
            raise KgeventError(f"--since {self.since} is later than --until {self.until}. Swap them.")
        for name in ("ticker", "type", "role", "status"):
            object.__setattr__(
                self, name, [word if name == "ticker" else word.lower() for word in as_words(getattr(self, name))]
            )
        directions = [word.lower().removesuffix(".0") for word in as_words(self.direction)]
        for word in directions:
            check_choice("--direction", word, DIRECTIONS)
        object.__setattr__(self, "direction", [DIRECTIONS[word] for word in directions])
        for status in self.values("status"):
            check_choice("--status", status, STATUSES)
        if self.like is not None and not (isinstance(self.like, str) and self.like.strip()):
            raise KgeventError(f'--like takes a text, such as "cuts its forecast", not {self.like!r}.')

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Filters":
        for name in given:
            check_choice("filter", name, [field.name for field in fields(cls)])
        return cls(**given)

    def values(self, name: str) -> list[Any]:
        return list(getattr(self, name))

    @property
    def columns(self) -> list[str]:
        """Those that decide whether a row passes."""
        names = [name for name in ("ticker", "type", "role", "direction", "status") if self.values(name)]
        return names + ["date"] * bool(self.since or self.until)


def as_words(value: Any) -> list[str]:
    if value is None:
        return []
    items = value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    return [word.strip() for item in items for word in str(item).split(",") if word.strip()]


class PartyTable:
    """Reads only the row groups, and the columns, that a question needs."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with files.reading(path):
            self._file = pq.ParquetFile(path, page_checksum_verification=True)
        self.schema: pa.Schema = self._file.schema_arrow

    def group(self, number: int, columns: Sequence[str]) -> pa.Table:
        with files.reading(self._path):
            return self._file.read_row_group(number, columns)

    def rows(self, filters: Filters, columns: Sequence[str], groups: Collection[int] | None = None) -> pa.Table:
        """All filters but `like` apply."""
        parts = [self.group(number, columns).filter(passes) for number, passes in self._passing(filters, groups)]
        return pa.concat_tables(parts or [self.schema.empty_table().select(columns)])

    def rows_with(self, name: str, values: pa.Array, filters: Filters, columns: Sequence[str]) -> pa.Table:
        """`rows`, of those whose column `name` has one of these values."""
        groups = range(self._file.num_row_groups)
        holding = {number for number in groups if pc.any(pc.is_in(self.group(number, [name])[0], values)).as_py()}
        rows = self.rows(filters, columns, holding)
        return rows.filter(pc.is_in(rows[name], values))

    def _passing(self, filters: Filters, groups: Collection[int] | None) -> Iterator[tuple[int, Any]]:
        numbers = [number for number in range(self._file.num_row_groups) if groups is None or number in groups]
        with files.reading(self._path):
            deciding = self._file.read_row_groups(numbers, [*filters.columns, "repeat"])
        passes = deciding["repeat"].is_valid()
        for name in filters.columns:
            passes = pc.and_(passes, _passes(deciding[name], name, filters))
        first = 0
        for number in numbers:
            own = passes.slice(first, self._file.metadata.row_group(number).num_rows)
            first += len(own)
            if pc.any(own).as_py():
                yield number, own


def _passes(column: pa.ChunkedArray, name: str, filters: Filters) -> pa.ChunkedArray:
    """Each distinct value is tested once."""
    distinct = column.drop_null().unique()
    values, wanted = distinct.to_pylist(), set() if name == "date" else set(filters.values(name))
    if name == "date":
        chosen = [(filters.since or "") <= day <= (filters.until or "9") for day in values]
    elif name == "ticker":
        keys, present = set(map(ticker_key, wanted)), list(map(ticker_key, values))
        chosen = [key in keys for key in present]
        if absent := sorted(ticker for ticker in wanted if ticker_key(ticker) not in present):
            log.warning(f"No event is linked to {listed(absent)}. Check the spelling, or see `kgevent link --kb`.")
    else:
        chosen = [value in wanted for value in values]
    places = [place for place, is_chosen in enumerate(chosen) if is_chosen]
    # Slices, because making an array of a list would import pandas, which takes longer than the question.
    return pc.is_in(column, pa.concat_arrays([distinct[:0], *(distinct[place : place + 1] for place in places)]))
