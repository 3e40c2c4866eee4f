"""The names that a feed's own tags have taught, each from the day after it was learnt.

A record that lists NRV and speaks of Norvale is evidence that Norvale is NRV. Records are read in order of time, so
what is known on a day rests on earlier days alone.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import pyarrow as pa

from kgevent.kb.graph import rows_of, table_of
from kgevent.kb.linker.abbreviations import LIKELY, SAME_START, STRONG, common_stock_first, fit
from kgevent.kb.linker.written_names import WrittenName, is_familiar, written_name
from kgevent.kb.names import TRADES
from kgevent.tickers import ticker_key
from kgevent.times import days_between

TAG = "TAG:"  # starts the id of a company that only the feed's tags tell of
LISTED, OWNS, MEANS, NO_LONGER_MEANS = range(4)

_MEMORY = 0.9  # of the weight of each earlier record, so that a renamed company is soon relearnt
_CLEAR_FIT = 5.0
_ANY = "*"  # in place of a name's key
_RENAMED_AFTER = 180  # days without its old name


class Lesson(NamedTuple):
    """From `day` on, a ticker has been LISTED, OWNS a name where it is listed, or is what the name MEANS anywhere."""

    day: str
    kind: int
    ticker: str
    key: str = ""
    label: str = ""


Record = tuple[str, Sequence[str], Sequence[str]]  # day, tickers, and the texts that may name companies
LESSON_SCHEMA = pa.schema([(name, pa.int8() if name == "kind" else pa.string()) for name in Lesson._fields])


class FeedNames:
    """Each answer is for a `day`. Undated news, whose day is None, is told nothing."""

    def __init__(self, lessons: Iterable[Lesson] = ()) -> None:
        self.lessons = list(lessons)
        self._since: dict[tuple[str, str], str] = {}
        self._meanings: dict[str, list[Lesson]] = defaultdict(list)
        for lesson in self.lessons:
            if lesson.kind in (LISTED, OWNS):
                self._since[lesson.key, ticker_key(lesson.ticker)] = lesson.day
                if lesson.kind == OWNS:
                    self._since.setdefault((_ANY, ticker_key(lesson.ticker)), lesson.day)
            else:
                self._meanings[lesson.key].append(lesson)

    @classmethod
    def learn(cls, records: Iterable[Record]) -> "FeedNames":
        """`records` are in order of time."""
        return cls(_Learner().lessons(records))

    @classmethod
    def from_table(cls, table: pa.Table) -> "FeedNames":
        return cls(map(Lesson._make, rows_of(table)))

    def to_table(self) -> pa.Table:
        return table_of(self.lessons, LESSON_SCHEMA)

    def owns(self, ticker: str, key: str, day: str | None) -> bool:
        """`ticker` is a `ticker_key`."""
        return self._since.get((key, ticker), "9") <= (day or "")

    def has_listed(self, ticker: str, day: str | None) -> bool:
        return self.owns(ticker, "", day)

    def has_tags(self, day: str | None) -> bool:
        return bool(self.lessons) and self.lessons[0].day <= (day or "")

    def has_name(self, ticker: str, day: str | None) -> bool:
        return self.owns(ticker, _ANY, day)

    def meaning(self, key: str, day: str | None) -> str | None:
        """The ticker that a name stands for even in a record that doesn't list it."""
        lessons = self._meanings.get(key)
        known = bisect_right(lessons, day or "", key=itemgetter(0)) if lessons else 0
        return lessons[known - 1].ticker if lessons and known and lessons[known - 1].kind == MEANS else None

    def first_difference(self, other: "FeedNames") -> str | None:
        """The first day on which the two would answer differently."""
        return min((lesson.day for lesson in set(self.lessons) ^ set(other.lessons)), default=None)

    def names(self, until: str | None = None) -> dict[str, list[str]]:
        """`ticker_key` -> the names that the records up to `until` taught."""
        names = defaultdict(list)
        for lesson in self.lessons:
            if lesson.kind == OWNS and (until is None or lesson.day <= _next_day(until)):
                names[ticker_key(lesson.ticker)].append(lesson.label)
        return names


class _Tally:
    """How often some things came with a name, or with a ticker. Recent records count most."""

    __slots__ = ("_items", "count")

    def __init__(self) -> None:
        self.count = 0
        self._items: dict[str, tuple[float, int, int]] = {}  # weight, the count at which it was set, and times seen

    def add(self, item: str) -> None:
        weight, then, times = self._items.get(item, (0.0, 0, 0))
        self._items[item] = weight * _MEMORY ** (self.count - then) + 1, self.count, times + 1

    def times(self, item: str) -> int:
        return self._items[item][2] if item in self._items else 0

    def share(self, item: str) -> float:
        weight, then, _ = self._items.get(item, (0.0, 0, 0))
        return float(weight * _MEMORY ** (self.count - then) * (1 - _MEMORY) / (1 - _MEMORY**self.count))


class _Learner:
    def __init__(self) -> None:
        self._of_name: dict[str, _Tally] = defaultdict(_Tally)
        self._of_ticker: dict[str, _Tally] = defaultdict(_Tally)
        self._spellings: dict[str, str] = {}
        self._owned: dict[str, dict[str, str]] = defaultdict(dict)  # ticker -> key -> the name's first word
        self._last_named: dict[str, str] = {}  # ticker -> the day on which a name that fits it last came with it
        self._fitted: set[str] = set()  # the keys that a ticker which fits them owns
        self._meanings: dict[str, str] = {}

    def lessons(self, records: Iterable[Record]) -> Iterator[Lesson]:
        for day, same_day in groupby(records, itemgetter(0)):
            day = _next_day(day)
            for _, tickers, texts in same_day:
                keys = sorted(set(map(ticker_key, tickers)))
                for ticker in tickers:
                    if ticker_key(ticker) not in self._spellings:
                        self._spellings[ticker_key(ticker)] = ticker
                        yield Lesson(day, LISTED, ticker)
                if names := [name for text in texts if (name := written_name(text))]:
                    yield from self._read(day, keys, names)

    def _read(self, day: str, tickers: list[str], names: list[WrittenName]) -> Iterator[Lesson]:
        forms = _forms(names)
        for key in forms:
            self._of_name[key].count += 1
        for ticker in tickers:
            self._of_ticker[ticker].count += 1
        likely = self._likely_names(tickers, names)
        for ticker in common_stock_first(names[0].words, tickers):
            for key, (name, length) in _forms(likely[ticker]).items():
                yield from self._note(day, ticker, key, name, length)
        for key in forms:
            if key in self._meanings and self._of_name[key].share(self._meanings[key]) < 0.5:
                yield Lesson(day, NO_LONGER_MEANS, self._spellings[self._meanings.pop(key)], key)

    def _note(self, day: str, ticker: str, key: str, name: WrittenName, length: int) -> Iterator[Lesson]:
        self._of_name[key].add(ticker)
        self._of_ticker[ticker].add(key)
        owned = self._owned[ticker]
        if key not in owned and self._is_owner(day, ticker, key, name, length):
            owned[key] = name.words[0]
            label = name.label if length == len(name.words) else " ".join(name.label.split()[:length])
            yield Lesson(day, OWNS, self._spellings[ticker], key, label)
        if key in owned and fit(name.words, ticker) >= SAME_START:
            self._last_named[ticker] = day
            self._fitted.add(key)
        if key in owned and key not in self._meanings and self._is_meaning(ticker, key):
            self._meanings[key] = ticker
            yield Lesson(day, MEANS, self._spellings[ticker], key)

    def _likely_names(self, tickers: list[str], names: list[WrittenName]) -> dict[str, list[WrittenName]]:
        """A ticker that fits one name says nothing of the others: Norvale's suitor is in all of Norvale's news."""
        fitting = {
            ticker: [
                name
                for name in names
                if fit(name.words, ticker) >= LIKELY or any(key in self._owned[ticker] for key, _ in name.forms())
            ]
            for ticker in tickers
        }
        is_alone = len({ticker[:2] for ticker in tickers}) == 1
        spare = [name for name in names if not any(name in own for own in fitting.values())]
        return {
            ticker: own
            or [name for name in spare if fit(name.words, ticker) >= SAME_START]
            or [name for name in spare if is_alone and not any(name.label[0] == other[0] for other in tickers)]
            for ticker, own in fitting.items()
        }

    def _is_owner(self, day: str, ticker: str, key: str, name: WrittenName, length: int) -> bool:
        of_name, of_ticker = self._of_name[key], self._of_ticker[ticker]
        times, listed, named = of_name.times(ticker), of_name.share(ticker), of_ticker.share(key)
        shorter = [other for other, words in name.forms() if words < length and other in self._owned[ticker]]
        least = 0.1 if name.words[length - 1] in TRADES else 0.7
        if shorter and named < least * of_ticker.share(shorter[-1]):  # "Norvale Pay" is one of Norvale's products
            return False
        evidence = fit(name.words, ticker)
        others = (other for other, first in self._owned[ticker].items() if first != name.words[0])
        rival = max(map(of_ticker.share, others), default=0.0)
        if evidence < STRONG and rival > (named if evidence >= LIKELY else 0.1):  # the company has a name already
            return False
        if evidence >= LIKELY:
            is_clear = evidence >= _CLEAR_FIT and of_ticker.count == 1
            return times >= 2 - is_clear and (named >= 0.4 or (listed >= 0.5 and named >= 0.15))
        if evidence >= SAME_START:
            return times >= 2 and listed >= 0.5 and named >= 0.3
        # With no letter in common, it must be a new name for the company, and nobody else's.
        is_named = ticker in self._last_named and days_between(self._last_named[ticker], day) < _RENAMED_AFTER
        return times >= 3 and listed >= 0.7 and named >= 0.6 and not is_named and key not in self._fitted

    def _is_meaning(self, ticker: str, key: str) -> bool:
        of_name = self._of_name[key]
        return of_name.share(ticker) >= 0.7 and of_name.times(ticker) >= (5 if is_familiar(key) or len(key) < 4 else 1)


def _forms(names: list[WrittenName]) -> dict[str, tuple[WrittenName, int]]:
    return {key: (name, length) for name in names for key, length in name.forms()}


def _next_day(day: str) -> str:
    return (min(date.fromisoformat(day), date.max - timedelta(1)) + timedelta(1)).isoformat()
