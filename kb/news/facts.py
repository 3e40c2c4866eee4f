"""Reports, read in order of time, become facts with a start, perhaps an end, and the events that told of them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from kgevent.kb.graph import NEWS, Entity, Fact
from kgevent.kb.names import core_key
from kgevent.kb.news.reports import COMPLETES, DOUBTS, ENDS, MENTIONS, Report
from kgevent.kb.vocabulary import AGREED_TO_BUY, AGREED_TO_MERGE, EXECUTIVE_OF, MERGED, OWNS, SYMMETRIC
from kgevent.times import days_between

# For this many days around a deal's announcement, "buys" and "agrees to buy" tell of the same step.
_ANNOUNCEMENT = 14
_AFTERMATH = 60  # days in which the reports of a cancelled deal may still speak of it as agreed
_MENTIONS = 3  # days on which a deal is spoken of as agreed, less the doubts, before it counts as a fact
_DONE_AS = {AGREED_TO_BUY: OWNS, AGREED_TO_MERGE: MERGED}

DatedReport = tuple[str | None, str, Report]  # its day and its event's id


@dataclass(slots=True)
class NewsFact:
    head: str
    relation: str
    tail: str
    start: str | None
    end: str | None = None
    events: dict[str, str | None] = field(default_factory=dict)  # id -> day, earliest first
    is_complete: bool = False

    def as_fact(self) -> Fact:
        return Fact(self.head, self.relation, self.tail, self.start, self.end, NEWS + " ".join(self.events))


def news_facts(reports: Iterable[DatedReport]) -> tuple[list[Entity], list[NewsFact]]:
    """The facts, and the entities that they name. `reports` are in order of time."""
    reports = list(reports)
    # A name may be reported before the feed has taught whose it is.
    linked = {
        NEWS + core_key(label): id
        for *_, report in reports
        for id, label, type in (report[:3], report[4:7])
        if type == "company" and not id.startswith(NEWS)
    }
    entities: dict[str, Entity] = {}
    ledger = _Ledger()
    for day, event, report in reports:
        head, tail = (linked.get(id, id) for id in (report.head, report.tail))
        entities.setdefault(head, Entity(head, report.head_label, type=report.head_type))
        entities.setdefault(tail, Entity(tail, report.tail_label, type=report.tail_type))
        if head != tail:
            ledger.enter(NewsFact(head, report.relation, tail, day, events={event: day}), report.change)
    facts = [fact for fact in ledger.facts if fact.events]
    named = {id for fact in facts for id in (fact.head, fact.tail)}
    return [entity for entity in entities.values() if entity.id in named], facts


class _Ledger:
    def __init__(self) -> None:
        self.facts: list[NewsFact] = []
        self._latest: dict[tuple[str, ...], NewsFact] = {}
        self._mentions: dict[tuple[str, ...], dict[str | None, str]] = defaultdict(dict)  # day -> event

    def enter(self, told: NewsFact, change: str) -> None:
        """`told` is the fact as one report has it."""
        if change == ENDS:
            self._end(told)
        elif change in (MENTIONS, DOUBTS):
            self._mention(told, change == DOUBTS)
        elif told.relation in _DONE_AS:
            self._agree(told)
        elif told.relation in _DONE_AS.values():
            self._close(told, change == COMPLETES)
        else:
            self._hold(told)

    def _hold(self, told: NewsFact) -> NewsFact:
        fact = self._latest.get(_key(told))
        if fact is None or fact.end or not fact.events:
            self.facts.append(told)
            self._latest[_key(told)] = fact = told
        fact.events.update(told.events)
        return fact

    def _end(self, told: NewsFact) -> None:
        fact = self._latest.get(_key(told))
        if fact is None and told.relation == EXECUTIVE_OF:  # the first that the news says of this one
            fact = self._hold(told)
        if fact and fact.events and not fact.end:
            fact.events.update(told.events)
            fact.end = told.start
            if told.start is None:  # with no date to end on, the fact would seem to hold
                fact.events.clear()

    def _mention(self, told: NewsFact, doubts: bool) -> None:
        """A feed may have missed the announcement, and then tell of "Norvale's Brightwell deal" for a year."""
        days, known = self._mentions[told.head, told.tail], self._latest.get(_key(told))
        if doubts:
            days.pop(next(reversed(days), None), None)
        elif known is None:
            days[told.start] = next(iter(told.events))
            if len(days) >= _MENTIONS:
                told.events = {event: day for day, event in days.items()}
                self._agree(told)

    def _agree(self, told: NewsFact) -> None:
        done = self._latest.get(_key(told, _DONE_AS[told.relation]))
        if done and done.events and not done.end:
            if done.is_complete or days_between(done.start, told.start) > _ANNOUNCEMENT:
                return
            told.start, told.events = done.start, done.events | told.events  # "buys" had meant "agrees to buy"
            done.events = {}
        earlier = self._latest.get(_key(told))
        if not (earlier and earlier.end and days_between(earlier.end, told.start) <= _AFTERMATH):
            self._hold(told)

    def _close(self, told: NewsFact, is_complete: bool) -> None:
        agreed = self._latest.get(_key(told, AGREED_TO_BUY))
        if agreed and agreed.events and not agreed.end:
            if not is_complete and days_between(agreed.start, told.start) <= _ANNOUNCEMENT:
                agreed.events.update(told.events)
                return
            if told.relation == MERGED or told.head != agreed.head:  # "completes merger with" names no buyer
                told.head, told.relation, told.tail = agreed.head, _DONE_AS[agreed.relation], agreed.tail
            self._end(NewsFact(agreed.head, agreed.relation, agreed.tail, told.start, events=told.events))
        self._hold(told).is_complete |= is_complete


def _key(fact: NewsFact, relation: str = "") -> tuple[str, ...]:
    """One deal is reported as a purchase by either side, and as a merger."""
    relation = relation or fact.relation
    if relation in _DONE_AS:
        return AGREED_TO_BUY, *sorted((fact.head, fact.tail))
    return relation, *(sorted if relation in SYMMETRIC else list)((fact.head, fact.tail))
