"""The deal or the case that one linked event is about, in the terms by which `threads` matches it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from kgevent.kb.linker.written_names import written_name
from kgevent.kb.names import words_of
from kgevent.kb.news import deals
from kgevent.records import Event, Party

DEAL, STAKE, SUIT, PROBE, MENTION = "deal", "stake", "suit", "probe", "mention"
_CASES = {"lawsuit": SUIT, "investigation": PROBE, "penalty": PROBE}
_AROUND_DEALS = ("", "approval", "financing", "credit-rating")
_LONGEST_NAME = 3  # words


class Subject(NamedTuple):
    """Each side is all the keys of its parties. `names` has those of the whole sentence, run-on names taken apart."""

    kind: str
    stage: str | None
    movers: Sequence[str]  # buyers, plaintiffs, authorities
    targets: Sequence[str]
    names: Sequence[str]
    is_whole: bool = True  # the target is a company, and no unit or asset


def subject_of(event: Event, sentence: Sequence[Event]) -> Subject | None:
    if event.type != "acquisition" and event.type not in _CASES and event.type not in _AROUND_DEALS:
        return None
    parties = [party for other in sentence for party in other.parties if party["role"] not in ("market", "sector")]
    names = list(dict.fromkeys(key for party in parties for key in (*_keys([party]), *_runs(party["text"]))))
    if event.type in _AROUND_DEALS:
        return Subject(MENTION, None, (), (), names) if len(parties) > 1 or len(names) > 3 else None
    if event.type in _CASES:
        movers, targets = _in_roles(event, "plaintiff", "authority"), _in_roles(event, "defendant", "company")
        return Subject(_CASES[event.type], None, _keys(movers), _keys(targets), names)
    movers, targets = _in_roles(event, "buyer"), _in_roles(event, "target")
    if len(movers) == 2 and not targets:  # a merger
        movers, targets = movers[:1], movers[1:]
    is_whole = all(party["link"] != "part" and _is_whole_name(party["text"]) for party in targets)
    kind = STAKE if deals.is_for_stake(event) else DEAL
    owners = targets if is_whole else [*targets, *_in_roles(event, "seller")]
    return Subject(kind, deals.stage_of(event, sentence), _keys(movers), _keys(owners), names, is_whole)


def _in_roles(event: Event, *roles: str) -> list[Party]:
    return [party for party in event.parties if party["role"] in roles]


def _is_whole_name(text: str) -> bool:
    return bool((name := written_name(text)) and name.whole and not text.islower())


def _keys(parties: Iterable[Party]) -> list[str]:
    """A company may be linked in one report and not in another, so its name counts beside its entity."""
    keys: list[str] = []
    for party in parties:
        name = None if party["text"].islower() else written_name(party["text"])
        keys += filter(None, (party["entity"], name and name.short_key))
    return keys


@lru_cache(100_000)
def _runs(text: str) -> list[str]:
    """Headlines run names together: "Norvale-Brightwell Systems deal"."""
    words = [] if text.islower() else words_of(text)[: 2 * _LONGEST_NAME]
    splits = range(1, len(words))
    return [key for place in splits for key in ("".join(words[:place]), "".join(words[place:]))]
