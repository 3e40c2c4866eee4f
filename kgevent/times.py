"""When news became known, and which news falls before a cut-off."""

from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.errors import KgeventError

DATE_LENGTH = len("2020-12-31")


def iso_date(value: str | date, option: str) -> str:
    """A date that the user gave as an option, as YYYY-MM-DD."""
    try:
        return date.fromisoformat(value.strftime("%Y-%m-%d") if isinstance(value, date) else value).isoformat()
    except ValueError:
        raise KgeventError(f"{option} must be a date such as 2020-12-31, not {value!r}.") from None


def published_by(published: pa.ChunkedArray, until: str | None) -> np.ndarray:
    """Mask of the news dated `until` or earlier. Undated news could be later, so a cut-off leaves it out."""
    if until is None:
        return np.ones(len(published), dtype=bool)
    dates = pc.utf8_slice_codeunits(published, 0, DATE_LENGTH)
    return pc.less_equal(dates, until).fill_null(False).to_numpy(zero_copy_only=False)


def known_at(published: pa.ChunkedArray, zone: str = "UTC") -> np.ndarray:
    """UTC instants as datetime64[s], NaT where undated. A bare date counts from its last second in `zone`."""
    clock = pc.utf8_slice_codeunits(published, 0, len("2020-12-31T23:59:59")).cast(pa.timestamp("s"))
    day_end = pc.add(clock, pa.array(np.array([86_399], dtype="timedelta64[s]"))[0])
    day_end = pc.assume_timezone(day_end, zone, ambiguous="latest", nonexistent="latest").cast(pa.timestamp("s"))
    return pc.if_else(pc.equal(pc.utf8_length(published), DATE_LENGTH), day_end, clock).to_numpy(zero_copy_only=False)
