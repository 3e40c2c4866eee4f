"""Gives the reports of one deal or case one `thread`: the id of the event that first told of it.

Reports are read in order of time, so a later one never changes an earlier one's thread.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, product

from kgevent.kb.news import deals
from kgevent.kb.news.subjects import DEAL, MENTION, PROBE, STAKE, SUIT, Subject

# Days of silence after which two parties' next deal or case is a new one. An authority has many cases with a bank.
_SILENCE = {DEAL: 365, STAKE: 60, SUIT: 540, PROBE: 90}
_ALONE = {DEAL: 90, STAKE: 3, SUIT: 3, PROBE: 3}  # the same, for a report that names only the target
_AFTERMATH, _LAST_WORD = 90, 7  # days for which an ended deal takes reports of deals, and other mentions
_MOST_NAMES = 24


@dataclass(slots=True)
class _Thread:
    id: str
    kind: str
    last: int
    has_mover: bool = False
    ended: int | None = None


class Threads:
    def __init__(self) -> None:
        self._of_pair: dict[tuple[str, ...], _Thread] = {}
        self._of_target: dict[tuple[str, str], _Thread] = {}

    def follow(self, event: str, day: int, subject: Subject) -> str | None:
        """The thread of the next event. A mention of two names joins their deal, and starts none."""
        kind = subject.kind
        are_two = set(subject.movers).isdisjoint(subject.targets)
        pairs = list(product(subject.movers, subject.targets))[:_MOST_NAMES] if are_two else []
        thread = self._between(kind, pairs, day, subject)
        if thread is None and not (kind in (DEAL, STAKE) and pairs and subject.stage):
            named = list(combinations(subject.names[:_MOST_NAMES], 2))
            thread = self._between(DEAL, named, day, subject)  # a suit to block a deal is a part of it
            thread = thread or (
                self._between(kind, named, day, subject) if kind in (SUIT, PROBE) and not pairs else None
            )
        if thread is None and kind == MENTION:
            return None
        thread = thread or self._of_lone_target(subject, day) or _Thread(event, kind, day)
        if kind != MENTION:
            thread.last = day
        if kind == thread.kind:
            self._note(thread, pairs, subject, day)
        return thread.id

    def _between(self, kind: str, pairs: Iterable[tuple[str, str]], day: int, subject: Subject) -> _Thread | None:
        kinds = (SUIT, PROBE) if kind in (SUIT, PROBE) else (kind,)  # a probe ends in a suit or a fine
        found = (self._of_pair.get((one, *sorted(pair))) for pair in pairs for one in kinds)
        open = [thread for thread in found if thread and _takes(thread, subject, day)]
        return max(open, key=lambda thread: thread.last, default=None)

    def _of_lone_target(self, subject: Subject, day: int) -> _Thread | None:
        """A report that names no buyer joins the target's deal, and a first buyer joins the rumour of a sale."""
        for key in subject.targets if subject.is_whole else ():
            thread = self._of_target.get((subject.kind, key))
            if thread is None or (subject.movers and thread.has_mover) or not _takes(thread, subject, day):
                continue
            if day - thread.last <= _ALONE[subject.kind]:
                return thread
        return None

    def _note(self, thread: _Thread, pairs: list[tuple[str, str]], subject: Subject, day: int) -> None:
        if subject.stage or not thread.has_mover or thread.kind != DEAL:  # a passing mention may misname the sides
            self._of_pair.update(((thread.kind, *sorted(pair)), thread) for pair in pairs)
            self._of_target.update(((thread.kind, key), thread) for key in subject.targets if subject.is_whole)
            thread.has_mover |= bool(pairs)
        if subject.stage in (deals.COMPLETED, deals.CANCELLED, deals.DONE):
            thread.ended = day if thread.ended is None else thread.ended
        elif subject.stage == deals.AGREED and thread.ended is not None and day - thread.ended <= _LAST_WORD:
            thread.ended = None  # "buys" had meant "agrees to buy"


def _takes(thread: _Thread, subject: Subject, day: int) -> bool:
    if thread.ended is None:
        return day - thread.last <= _SILENCE[thread.kind]
    is_fresh = subject.kind != thread.kind or subject.stage in (deals.RUMOURED, deals.AGREED)
    return day - thread.ended <= (
        _SILENCE[DEAL] if subject.stage == deals.COMPLETED else _LAST_WORD if is_fresh else _AFTERMATH
    )
