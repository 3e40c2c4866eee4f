"""Types, parties, amounts and effects against labels. A headline's events of one type count as one."""

import math
import re
from collections.abc import Callable, Collection
from statistics import mean
from typing import Any

from benchmarks.scorers.headlines import Record, words
from benchmarks.scorers.tally import Tally

_WITH_DIRECTION = ("analyst", "approval", "capacity", "credit-rating", "dividend", "earnings", "guidance",
                   "price-move", "surprise", "trial", "workforce")  # fmt: skip
_EXTRA_WORDS = 4
_SENTIMENTS = {"negative": -1, "neutral": 0, "positive": 1}


def score(labels: list[list[Record]], found: list[list[Record]]) -> dict[str, float]:
    """F1 of types. Where the type is right: F1 of parties and amounts, and accuracy of direction and status."""
    types, parties, amounts, directions, statuses = Tally(), Tally(), Tally(), [], []
    for wanted, events in zip(labels, found, strict=True):
        required = {label["type"] for label in wanted if not label.get("optional")}
        given = {event["type"] for event in events} - {""}
        _count(types, required, given - ({label["type"] for label in wanted} - required), str.__eq__)
        for type in (required & given) - {"macro"}:
            theirs, ours = ([one for one in side if one["type"] == type] for side in (wanted, events))
            _count(parties, _listed(theirs, "parties"), _fields(ours, "parties", "role", "text"), _is_same_party)
            _count(amounts, _listed(theirs, "amounts"), _fields(ours, "amounts", "value", "unit"), _is_same_amount)
            if type in _WITH_DIRECTION:
                directions.append(any(label["direction"] == ours[0]["direction"] for label in theirs))
            elif type == "acquisition":
                status = "negated" if ours[0]["negated"] else ours[0]["modality"]
                statuses.append(any(label["status"] == status for label in theirs))
    scores = {"type": types.f1, "parties": parties.f1, "amounts": amounts.f1}
    return scores | {"direction": mean(directions), "status": mean(statuses)}


def _listed(labels: list[Record], name: str) -> set[tuple]:
    return {tuple(item) for label in labels for item in label[name]}


def _fields(events: list[Record], name: str, *keys: str) -> set[tuple]:
    return {tuple(item[key] for key in keys) for event in events for item in event[name]}


def _count(tally: Tally, wanted: Collection, found: Collection, is_same: Callable[[Any, Any], bool]) -> None:
    pairs = [(label, one) for label in wanted for one in found if is_same(label, one)]
    tally.wanted += len(wanted)
    tally.found += len(found)
    tally.recalled += len({label for label, _ in pairs})
    tally.right += len({one for _, one in pairs})


def _is_same_party(label: tuple[str, str], found: tuple[str, str]) -> bool:
    """Of one role; and the label's words with a few more, or at least half of them."""
    wanted, given = (set(words(re.sub(r"(?i)['’]s\b", "", text))) for _, text in (label, found))
    is_longer = wanted <= given and len(given) - len(wanted) <= _EXTRA_WORDS
    return label[0] == found[0] and bool(given) and (is_longer or (given <= wanted and len(given) >= len(wanted) / 2))


def _is_same_amount(label: tuple[float, str], found: tuple[float, str]) -> bool:
    return label[1] == found[1] and math.isclose(abs(label[0]), abs(found[0]), rel_tol=0.001)


def effect_accuracy(mentions: list[list[Record]], found: list[list[Record]]) -> float:
    """How often the effects on the parties that overlap a mention add up to its sentiment."""
    outcomes = []
    for wanted, events in zip(mentions, found, strict=True):
        parties = [(*party["span"], party["effect"]) for event in events for party in event["parties"]]
        for mention in wanted:
            total = sum(effect for start, end, effect in parties if start < mention["end"] and end > mention["start"])
            outcomes.append(max(-1, min(1, total)) == _SENTIMENTS[mention["sentiment"]])
    return mean(outcomes)
