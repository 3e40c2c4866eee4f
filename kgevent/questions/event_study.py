"""An event study: the mean abnormal return around each group of news, and the drift that could have been traded."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from kgevent.errors import KgeventError, check_choice
from kgevent.predictors.market.grid import Market
from kgevent.questions.filters import Filters
from kgevent.questions.inference import LEVEL, Estimate, estimate, holm
from kgevent.questions.returns import MODELS, EventReturns
from kgevent.records import RESULT_TYPES

GROUPINGS = ("type", "direction", "role", "status", "effect", "ticker", "year")
COLUMNS = ("published", "date", "ticker", "link", "type", "direction", "role", "status", "effect", "thread", "repeat",
           "headline", "position", "event_id", "doc_id")  # fmt: skip
PATH = -10, 20  # days; wider if the window is
MAX_DAYS = 500
_ONLOOKERS = ("rater", "authority", "source")
_RETOLD = 2  # trading days within which a stock's next event of a group is the same news


@dataclass(frozen=True)
class StudySettings:
    by: Sequence[str] = ("type", "direction")
    window: Sequence[int] = (-1, 1)
    model: str = MODELS[0]
    drift_days: int = 20
    all_links: bool = False

    def __post_init__(self) -> None:
        for name in self.by:
            check_choice("--by", name, GROUPINGS)
        check_choice("--model", self.model, MODELS)
        is_pair = len(self.window) == 2 and all(isinstance(day, int | np.integer) for day in self.window)
        if not is_pair or not -MAX_DAYS <= self.window[0] <= self.window[1] <= MAX_DAYS:
            raise KgeventError(f"--window takes a first and a last day within {MAX_DAYS} of day 0, such as -1 1.")
        if not 1 <= self.drift_days <= MAX_DAYS:
            raise KgeventError(f"--drift-days must be from 1 to {MAX_DAYS}, not {self.drift_days}.")

    @property
    def path(self) -> tuple[int, int]:
        return min(PATH[0], self.window[0]), max(PATH[1], self.window[1])

    def returns(self, market: Market, rows: pa.Table) -> EventReturns:
        return EventReturns.of(market, rows, self.model, -self.path[0])


def studied_rows(rows: pa.Table, filters: Filters, settings: StudySettings) -> pd.DataFrame:
    """The dated news of listed companies that is their own. What a filter or a grouping names is not left out."""
    frame = rows.to_pandas()
    asked = {*settings.by, *(name for name in ("role", "status") if filters.values(name))}
    keep = frame.ticker.notna() & frame.published.notna() & ~frame["repeat"]
    # A unit's results are the company's.
    keep &= settings.all_links | (frame.link == "self") | (frame.type.isin(RESULT_TYPES) & (frame.link != "person"))
    keep &= ("role" in asked) | ~frame.role.isin(_ONLOOKERS)
    keep &= ("status" in asked) | (frame.status != "negated")
    keep &= bool(filters.like) | (frame.type != "")
    return frame[keep].assign(year=lambda kept: kept.date.str[:4].astype(int)).sort_values("published", kind="stable")


def run_study(
    frame: pd.DataFrame, market: Market, settings: StudySettings
) -> tuple[list[dict[str, Any]], pd.DataFrame]:
    """The figures of each group, largest first, and the events that were counted, with their own."""
    by = list(settings.by)
    placed = settings.returns(market, _dated(frame))
    frame = frame.assign(stock=placed.stocks, day=placed.days)[placed.stocks >= 0]
    frame = _once(frame.assign(group=frame.groupby(by).ngroup() if by else 0))
    returns = settings.returns(market, _dated(frame))
    window, drift = returns.around(*settings.window), returns.drift(settings.drift_days)
    path = returns.around(*settings.path)
    frame = frame.assign(car=window[1].sum(axis=1), drift=drift[1].sum(axis=1)).reset_index(drop=True)
    frame = frame[frame.car.notna()]
    members = sorted((group.index.to_numpy() for _, group in frame.groupby("group")), key=len, reverse=True)
    reactions, drifts = ([estimate(days[rows], values[rows]) for rows in members] for days, values in (window, drift))
    names: list[dict[Any, Any]] = [frame.loc[rows[:1], by].to_dict("records")[0] if by else {} for rows in members]
    figures = zip(names, members, _figures(reactions, "car"), _figures(drifts, "drift"), strict=True)
    groups = [
        {
            **keys,
            **reaction,
            "median": float(frame.car[rows].median()),
            "path": _path(path[0][rows], path[1][rows], settings),
        }
        | {name if name == "drift" else f"drift_{name}": value for name, value in later.items()}
        for keys, rows, reaction, later in figures
    ]
    return groups, frame.drop(columns=["stock", "day", "group", "repeat", "year"]).reset_index(drop=True)


def _dated(frame: pd.DataFrame) -> pa.Table:
    return pa.table({name: pa.array(frame[name], pa.string()) for name in ("ticker", "published")})


def _once(frame: pd.DataFrame) -> pd.DataFrame:
    """In a group, a stock counts once for each thread, and not again in the next days. `frame` is in order of time."""
    frame = frame[frame.thread.isna() | ~frame.duplicated(["group", "stock", "thread"])]
    latest: dict[tuple[int, int], int] = {}
    keep = []
    for group, stock, day in frame[["group", "stock", "day"]].to_numpy().tolist():
        keep.append(day - latest.get((group, stock), -_RETOLD - 1) > _RETOLD)
        if keep[-1]:
            latest[group, stock] = day
    return frame[np.array(keep, dtype=bool)]


def _figures(estimates: list[Estimate], name: str) -> list[dict[str, Any]]:
    p_values = np.array([one.p_value for one in estimates], dtype=float)
    level = LEVEL / max(1, int(np.isfinite(p_values).sum()))
    return [
        {
            "n": one.n,
            name: one.mean,
            "error": one.error,
            "interval": one.interval(),
            "p_value": one.p_value,
            "corrected_interval": one.interval(level),
            "corrected_p_value": corrected,
        }
        for one, corrected in zip(estimates, holm(p_values).tolist(), strict=True)
    ]


def _path(days: np.ndarray, returns: np.ndarray, settings: StudySettings) -> dict[str, list[Any]]:
    """The mean return summed from the path's first day to each day. A day with no price adds nothing."""
    returns = np.nan_to_num(returns)
    ends = np.unique(np.linspace(1, returns.shape[1], min(returns.shape[1], 41)).round().astype(int))
    estimates = [estimate(days[:, :end], returns[:, :end]) for end in ends]
    low, high = zip(*(one.interval() for one in estimates), strict=True)
    offsets = (settings.path[0] + ends - 1).tolist()
    return {"day": offsets, "car": [one.mean for one in estimates], "low": list(low), "high": list(high)}
