"""What `similar` finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kgevent.console import listed, printable
from kgevent.records import worded_action
from kgevent.times import DATE_LENGTH

_RETURNS_SHOWN = 4


@dataclass(frozen=True)
class Match:
    """A stored event with its score and its headline, and the tickers and the dates of all reports of its story."""

    score: float
    id: str
    doc_id: str
    published: str | None
    actor: str
    action: str
    predicate: str
    object: str
    negated: bool
    modality: str
    direction: int
    repeat: bool
    title: str
    type: str = ""
    verb_modality: str | None = None
    verb_direction: int | None = None
    position: int | None = None
    tickers: Sequence[str] = ()
    dates: Sequence[str] = ()
    returns: Sequence[dict[str, Any]] = ()  # with prices: `ticker`, `published`, `car` and `drift`

    def __str__(self) -> str:
        action = worded_action(self.predicate, self.negated, self.verb_modality or self.modality)
        day = (self.published or "")[:DATE_LENGTH]
        lines = [f"{self.score:.3f}  {day:10}  ({self.actor} | {action} | {self.object})  {self.title}"]
        lines[0] += f"  [{', '.join(self.tickers)}]" * bool(self.tickers)
        if others := sorted({date[:DATE_LENGTH] for date in self.dates} - {day}):
            lines[0] += f"  also {listed(others)}"
        for moved in self.returns[:_RETURNS_SHOWN]:
            drift = "" if moved["drift"] is None else f", then {moved['drift']:+.1%}"
            lines.append(f"{'':7}{moved['published'][:DATE_LENGTH]}  {moved['ticker']} {moved['car']:+.1%}{drift}")
        return "\n".join(map(printable, lines))
