"""Exchanges' calendars, by the names that `exchange-calendars` gives them."""

from functools import lru_cache

import exchange_calendars
import pandas as pd

from kgevent.errors import KgeventError, check_choice

DEFAULT_CALENDAR = "XNYS"


def calendar_names(calendar: str | None) -> list[str]:
    """The exchanges of a `--calendar`, which may join several by commas. Aliases such as NASDAQ are resolved."""
    names = [name.strip().upper() for name in (calendar or DEFAULT_CALENDAR).split(",")]
    for name in names:
        check_choice("--calendar", name, exchange_calendars.get_calendar_names())
    return [exchange_calendars.resolve_alias(name) for name in names]


@lru_cache(maxsize=32)
def exchange_calendar(
    name: str, first: str = "2025-01-01", last: str = "2025-12-31"
) -> exchange_calendars.ExchangeCalendar:
    """The sessions between two dates. The default year serves where only the zone or the usual hours matter."""
    try:
        return exchange_calendars.get_calendar(name, start=pd.Timestamp(first), end=pd.Timestamp(last))
    except (ValueError, exchange_calendars.errors.CalendarError) as error:
        raise KgeventError(
            f"The calendar {name} does not cover {first} to {last} ({error}) "
            "Leave out the dates beyond it, or upgrade the package exchange-calendars."
        ) from error


def same_hours(first: str, second: str) -> bool:
    """Whether two exchanges open and close together, in winter and in summer."""
    if first == second:
        return True
    one, other = (
        exchange_calendar(name).schedule.reindex(pd.to_datetime(["2025-01-22", "2025-07-23"]))[["open", "close"]]
        for name in (first, second)
    )
    return one.equals(other)
