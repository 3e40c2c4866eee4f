"""Dates and times in their many spellings. What could mean two days is refused, never guessed."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cached_property
from zoneinfo import ZoneInfo

from dateutil import parser

from kgevent.errors import KgeventError
from kgevent.times import midnight_date

DATE_ORDERS = ("dmy", "mdy", "ymd")
_THREE_NUMBERS = re.compile(r"(?<![\d:./+-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_HOURS_FROM_UTC = {
    "UTC": 0,
    "GMT": 0,
    "Z": 0,
    "EST": -5,
    "EDT": -4,
    "PST": -8,
    "PDT": -7,
    "CET": 1,
    "CEST": 2,
    "JST": 9,
}
_ZONES: dict[str, tzinfo] = {name: timezone(timedelta(hours=hours)) for name, hours in _HOURS_FROM_UTC.items()}


def find_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except KeyError, ValueError, OSError:
        raise KgeventError(f"Unknown time zone {name!r}. Give a name such as America/New_York or UTC.") from None


class DateReader:
    """Reads one file's dates. `values` gives them all again, and is called only to settle day and month order."""

    def __init__(self, name: object, values: Callable[[], Iterable[object]], order: str | None = None) -> None:
        self._name, self._values, self._stated_order = name, values, order

    def read(self, value: object) -> datetime:
        """The time as written, with a zone only if it has one. Raises ValueError if it is no date."""
        if isinstance(value, date):
            return value if isinstance(value, datetime) else datetime.combine(value, time())
        text = str(value).strip()
        try:
            moment = self._read_text(text)
        except ValueError, OverflowError, OSError:
            moment = None
        if moment is None or not 1800 <= moment.year < 2200:
            raise ValueError(f"{text[:60]!r} is not a date; write it like 2020-12-31")
        return moment

    def _read_text(self, text: str) -> datetime | None:
        if len(text) > 80:
            return None
        if number := re.fullmatch(r"(\d+)(\.\d+)?", text):
            return _from_number(number[1], float(text))
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        text = re.sub(r" [—–] ", " ", text)  # between the date and the time
        if match := _THREE_NUMBERS.search(text):
            day = _readings(match).get(self._order)
            if day is None:
                return None
            text = f"{text[: match.start()]}{day}{text[match.end() :]}"
        text = re.sub(r"\b(GMT|UTC) ?(?=[+-]\d)", "", text)  # dateutil would reverse the sign, as POSIX does
        # A part that is missing shows as a difference between two defaults.
        one, other = (parser.parse(text, default=datetime(2000 + n, n, n), tzinfos=_named_zone) for n in (1, 3))
        return one if one == other else None

    @cached_property
    def _order(self) -> str:
        if self._stated_order:
            return self._stated_order
        matches = {match[0]: match for value in self._values() if (match := _THREE_NUMBERS.search(str(value)[:80]))}
        dates = {text: readings for text, match in matches.items() if (readings := _readings(match))}
        orders = [order for order in DATE_ORDERS if all(order in readings for readings in dates.values())]
        if not orders:
            examples = {tuple(readings): text for text, readings in dates.items() if len(readings) == 1}
            raise KgeventError(
                f"{self._name}: its dates mix day and month order ({', '.join(examples.values())}). "
                "Write them like 2020-12-31."
            )
        for text, readings in dates.items():
            if len(days := {str(readings[order]) for order in orders}) > 1:
                raise KgeventError(
                    f"{self._name}: the day and month order is ambiguous; {text} could be {' or '.join(sorted(days))}. "
                    f"Write dates like 2020-12-31 (for news, you can instead give --date-order {' or '.join(orders)})."
                )
        return orders[0]


def _readings(match: re.Match[str]) -> dict[str, date]:
    first, second, last = int(match[1]), int(match[3]), int(match[4])
    parts = {"dmy": (last, second, first), "mdy": (last, first, second)}
    if len(match[4]) == len(match[1]) == len(match[3]) == 2:
        parts["ymd"] = (first, second, last)
    readings = {}
    for order, (year, month, day) in parts.items():
        with suppress(ValueError):
            readings[order] = date(year if year > 99 else year + (1900 if year >= 69 else 2000), month, day)
    return readings


def _from_number(digits: str, number: float) -> datetime | None:
    if len(digits) == 5:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if len(digits) in (8, 14):
        return datetime.strptime(digits.ljust(14, "0"), "%Y%m%d%H%M%S")
    if len(digits) == 12 and digits.startswith(("19", "20")):
        return datetime.strptime(digits, "%Y%m%d%H%M")
    if len(digits) in (9, 10, 12, 13, 16, 19):  # Unix seconds, or their thousandths, millionths or billionths
        return datetime.fromtimestamp(number / 1000 ** ((len(digits) - 9) // 3), UTC)
    return None


def _named_zone(name: str | None, offset: int | None) -> tzinfo | None:
    """Names that mean several zones (CST, IST) give none, so the user is asked."""
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    return ZoneInfo("America/New_York") if name == "ET" else _ZONES.get(name or "")


def as_published(moment: datetime, zone: tzinfo | None) -> tuple[str, str | None] | None:
    """A document's `published`, which is a bare date or a UTC time, and its `midnight`.

    None if the time needs a zone and has none.
    """
    if moment.tzinfo is None:
        if day := midnight_date(moment):
            return day.isoformat(), None
        if zone is None:
            return None
        moment = moment.replace(tzinfo=zone)
    # When the clocks change, one reading can mean two instants. The later one can't leak.
    instant = max(moment.replace(fold=fold).astimezone(UTC) for fold in (0, 1)).isoformat(timespec="seconds")
    day = midnight_date(moment, [zone])
    return (day.isoformat(), instant) if day else (instant, None)
