"""The one rule for when news became known: a time at its instant, and a date from its end.

Exact midnight is how many programs write a date, so it counts as one.
"""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, tzinfo
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.arguments import plain
from kgevent.errors import KgeventError

DATE_LENGTH = len("2020-12-31")
_CLOCK_LENGTH = len("2020-12-31T23:59:59")
_TELLING_MIDNIGHTS = 20  # fewer distinct times could all be midnight somewhere by chance


def iso_date(value: str | date, option: str) -> str:
    """A date that the user gave as an option, as YYYY-MM-DD."""
    value = plain(value)
    try:
        return date.fromisoformat(value.strftime("%Y-%m-%d") if isinstance(value, date) else value).isoformat()
    except ValueError, TypeError:
        raise KgeventError(f"{option} must be a date such as 2020-12-31, not {value!r}.") from None


def days_between(first: str | None, last: str | None) -> int:
    """Of two ISO dates; 0 if either is unknown."""
    return (date.fromisoformat(last) - date.fromisoformat(first)).days if first and last else 0


def midnight_date(moment: datetime, zones: Iterable[tzinfo | None] = ()) -> date | None:
    """The date that a time stands for, if it is exactly midnight as written, in UTC or in one of `zones`."""
    others = [moment.astimezone(zone) for zone in (UTC, *zones) if zone] if moment.tzinfo else []
    return next((local.date() for local in (moment, *others) if local.time() == time()), None)


def bare_dates(published: pa.ChunkedArray, zone: str = "UTC") -> np.ndarray:
    """`midnight_date` for stored times: datetime64[D] for a bare date or midnight in UTC or `zone`, else NaT."""
    clock = _clock(published)
    local = pc.local_timestamp(clock.cast(pa.timestamp("s", zone)))
    dates = np.full(len(published), "NaT", dtype="datetime64[D]")
    for times in (local.to_numpy(zero_copy_only=False), clock.to_numpy(zero_copy_only=False)):
        days = times.astype("datetime64[D]")
        dates = np.where(times == days, days, dates)
    return dates


def known_at(published: pa.ChunkedArray, zone: str = "UTC") -> np.ndarray:
    """UTC instants as datetime64[s], NaT where undated. A date counts from its last second in `zone`."""
    dates = bare_dates(published, zone)
    day_end = pa.array(dates + np.timedelta64(86_399, "s"), from_pandas=True)
    day_end = pc.assume_timezone(day_end, zone, ambiguous="latest", nonexistent="latest").cast(pa.timestamp("s"))
    return np.where(np.isnat(dates), *(times.to_numpy(zero_copy_only=False) for times in (_clock(published), day_end)))


def published_by(published: pa.ChunkedArray, until: str | None) -> np.ndarray:
    """Mask of the news dated `until` or earlier. Undated news could be later, so a cut-off leaves it out."""
    if until is None:
        return np.ones(len(published), dtype=bool)
    dates = pc.utf8_slice_codeunits(published, 0, DATE_LENGTH)
    return pc.less_equal(dates, until).fill_null(False).to_numpy(zero_copy_only=False)


def check_times_are_not_dates(published: pa.ChunkedArray, zone: str) -> None:
    """Refuse times that are all midnight in some third zone, as dates are once converted from there to UTC.

    Only a zone's changes of the clock can prove that: a feed may well publish at one fixed hour.
    """
    timed = published.filter(pc.greater(pc.utf8_length(published), DATE_LENGTH)).unique()
    seconds = _clock(timed).cast(pa.int64()).to_numpy()
    if len(timed) < _TELLING_MIDNIGHTS or (seconds % 1800).any() or len(np.unique(seconds % 86_400)) != 2:
        return
    if not np.isnat(bare_dates(timed, zone)).any():
        return
    moments = [datetime.fromtimestamp(second, UTC) for second in seconds.tolist()]
    for name in sorted(available_timezones(), key=lambda name: (name not in ("Europe/London", "Europe/Paris"), name)):
        if all(moment.astimezone(ZoneInfo(name)).time() == time() for moment in moments):
            raise KgeventError(
                f"Every time in the news is midnight in {name}, so they are dates, and a model would read each day's "
                f"news before its move. Extract the news into a new --run with --timezone {name}."
            )


def _clock(published: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_slice_codeunits(published, 0, _CLOCK_LENGTH).cast(pa.timestamp("s"))
