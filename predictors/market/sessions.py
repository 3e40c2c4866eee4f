"""Trading days, the prices that each target spans, and the day that a piece of news may first predict."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from kgevent.calendars import calendar_names, exchange_calendar
from kgevent.errors import check_choice
from kgevent.times import bare_dates, known_at

NEW_YORK_YEAR = 252  # trading days, by convention
TARGETS = ("next-close", "open-close", "open-open", "car3")


class Moment(NamedTuple):
    """The `open` or `close` of the session `offset` trading days from the day that is predicted."""

    offset: int
    price: str


@dataclass(frozen=True)
class Target:
    """The move that is predicted. A move of several days carries the date of its first day."""

    name: str = "next-close"
    horizon: int = 1

    def __post_init__(self) -> None:
        check_choice("target", self.name, TARGETS)

    @property
    def is_event_study(self) -> bool:
        return self.name == "car3"

    @property
    def days(self) -> int:
        return 3 if self.is_event_study else self.horizon

    @property
    def start(self) -> Moment:
        return {"next-close": Moment(-1, "close"), "car3": Moment(-2, "close")}.get(self.name, Moment(0, "open"))

    @property
    def end(self) -> Moment:
        ends = {"open-open": Moment(self.horizon, "open"), "car3": Moment(1, "close")}
        return ends.get(self.name, Moment(self.horizon - 1, "close"))

    @property
    def last_seen(self) -> int:
        """The offset of the last session whose prices a sample may read."""
        return min(self.start.offset, -1)


@dataclass(frozen=True)
class Sessions:
    """An exchange's trading days. Elsewhere a "day" is an index into these arrays."""

    dates: np.ndarray  # datetime64[D]
    open: np.ndarray  # datetime64[s], UTC
    close: np.ndarray
    zone: str

    def __len__(self) -> int:
        return len(self.dates)

    def date(self, day: int) -> str:
        return str(self.dates[day])

    def day_by(self, date: str) -> int:
        """The last day on or before `date`; -1 if there is none."""
        return int(np.searchsorted(self.dates, np.datetime64(date), side="right")) - 1

    def first_usable(self, published: pa.ChunkedArray, target: Target) -> np.ndarray:
        """The first day whose sample may read each piece of news. Undated news falls past the last day."""
        known = known_at(published, self.zone)
        if not target.is_event_study:
            return np.searchsorted(getattr(self, target.start.price), known, side="right") - target.start.offset
        dates = bare_dates(published, self.zone)
        return np.where(
            np.isnat(dates), np.searchsorted(self.close, known, "right"), np.searchsorted(self.dates, dates)
        )

    @property
    def days_a_year(self) -> int:
        """The trading days in a year of this calendar."""
        span = (self.dates[-1] - self.dates[0]).astype(int)
        if self.zone == "America/New_York" and np.is_busday(self.dates).mean() > 0.99:
            return NEW_YORK_YEAR
        return round(365 * (len(self) - 1) / span)


def trading_sessions(
    calendar: str | None, first: np.datetime64, last: np.datetime64, extra: np.ndarray | None = None
) -> Sessions:
    """The sessions from `first` to a few weeks after `last`. `extra` dates are added at the usual hours.

    Of several exchanges, a day has the earliest open and the earliest close.
    """
    start, end = (str(day.astype("datetime64[D]")) for day in (first, last + np.timedelta64(21, "D")))
    exchanges = [exchange_calendar(name, start, end) for name in calendar_names(calendar)]
    hours = pd.concat([exchange.schedule[["open", "close"]] for exchange in exchanges]).groupby(level=0).min()
    opens, closes = (hours[side].dt.tz_convert(None).to_numpy("datetime64[s]") for side in ("open", "close"))
    dates = hours.index.to_numpy().astype("datetime64[D]")
    if extra is not None:  # at the usual hours of the sessions before, which early closes don't sway
        places = np.searchsorted(dates, extra)
        before = np.maximum(places[:, None] - np.arange(1, 4), 0)
        opens, closes = (
            np.insert(times, places, extra + np.sort(times[before] - dates[before])[:, 1]) for times in (opens, closes)
        )
        dates = np.insert(dates, places, extra)
    return Sessions(dates, opens, closes, str(exchanges[0].tz))
