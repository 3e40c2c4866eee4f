"""Trading days, the prices that each target spans, and the day that a piece of news may first predict."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import exchange_calendars
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.errors import KgeventError, check_choice
from kgevent.times import DATE_LENGTH, known_at

DEFAULT_CALENDAR = "XNYS"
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
        dateless = pc.equal(pc.utf8_length(published), DATE_LENGTH).fill_null(False).to_numpy(zero_copy_only=False)
        dates = known_at(published).astype("datetime64[D]")
        return np.where(dateless, np.searchsorted(self.dates, dates), np.searchsorted(self.close, known, side="right"))


def trading_sessions(calendar: str, first: np.datetime64, last: np.datetime64, extra: Sequence = ()) -> Sessions:
    """The sessions from `first` to a few weeks after `last`. `extra` dates are added at the usual hours."""
    exchange = _exchange(calendar.upper(), pd.Timestamp(first), pd.Timestamp(last) + pd.Timedelta(days=21))
    hours = exchange.schedule[["open", "close"]].apply(lambda times: times.dt.tz_convert(None))
    if len(extra):
        added = pd.DatetimeIndex(extra)
        usual = {"open": exchange.open_times[-1][1], "close": exchange.close_times[-1][1]}
        local = {side: added + pd.Timedelta(time.isoformat()) for side, time in usual.items()}
        times = {side: local[side].tz_localize(exchange.tz, True, "shift_forward").tz_convert(None) for side in local}
        hours = pd.concat([hours, pd.DataFrame(times, index=added)]).sort_index()
    opens, closes = (hours[side].to_numpy("datetime64[s]") for side in ("open", "close"))
    return Sessions(hours.index.to_numpy().astype("datetime64[D]"), opens, closes, str(exchange.tz))


@lru_cache(maxsize=8)
def _exchange(calendar: str, first: pd.Timestamp, last: pd.Timestamp) -> exchange_calendars.ExchangeCalendar:
    check_choice("--calendar", calendar, exchange_calendars.get_calendar_names())
    try:
        return exchange_calendars.get_calendar(calendar, start=first.normalize(), end=last.normalize())
    except (ValueError, exchange_calendars.errors.CalendarError) as error:
        raise KgeventError(
            f"The calendar {calendar} does not cover {first:%Y-%m-%d} to {last:%Y-%m-%d} ({error}) "
            "Leave out the dates beyond it, or upgrade the package exchange-calendars."
        ) from error
