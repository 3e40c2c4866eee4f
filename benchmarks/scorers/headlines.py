"""Events against labels that give a verb's lemma, whether it is negated, and the words that may head each slot."""

import re
from typing import Any

from benchmarks.scorers.tally import Tally

Record = dict[str, Any]
SLOTS = ("actor", "object")
_LONGEST_SLOT = 12
_VERB_ENDING = "(?:[ey]?|s|[ey]s|ies|[yi]?ed|y?ing)"


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _heads_in(slot: str, heads: list[str]) -> set[str]:
    spaced = " ".join(["", *words(slot), ""])
    return {head for head in heads if head and " ".join(["", *words(head), ""]) in spaced}


def _fills(label: Record, event: Record, slot: str, other: str) -> bool:
    """The slot holds one of its heads, is short, and takes in neither the verb nor the whole of the other slot."""
    own = words(event[slot])
    if not own:
        return "" in label[slot]
    extra = set(own).difference(*map(words, label[slot]))
    has_verb = any(re.fullmatch(re.escape(label["verb"].rstrip("ey")) + _VERB_ENDING, word) for word in extra)
    rivals = [head for head in label[other] if head not in label[slot]]
    has_other = bool(rivals) and _heads_in(event[slot], rivals) == set(rivals)
    return bool(_heads_in(event[slot], label[slot])) and len(own) <= _LONGEST_SLOT and not (has_verb or has_other)


def is_right(label: Record, event: Record) -> bool:
    verb = words(label["verb"])
    is_same_action = words(event["verb"])[: len(verb)] == verb and bool(event["negated"]) == label["negated"]
    return is_same_action and _fills(label, event, *SLOTS) and _fills(label, event, *SLOTS[::-1])


def score(labels: list[list[Record]], found: list[list[Record]]) -> Tally:
    """Both are by headline. An optional label counts neither way. A fact told twice is wrong the second time."""
    tally = Tally()
    for wanted, events in zip(labels, found, strict=True):
        wanted = sorted(wanted, key=lambda label: label["optional"])
        tellings: list[list[set]] = [[] for _ in wanted]
        for event in events:
            fitting = [(label, told) for label, told in zip(wanted, tellings, strict=True) if is_right(label, event)]
            if not fitting:
                tally.found += 1
                continue
            label, told = min(fitting, key=lambda pair: bool(pair[1]))
            heads = {(slot, head) for slot in SLOTS for head in _heads_in(event[slot], label[slot])}
            is_new = not told and not label["optional"]
            # "A and B" may be told as two events, which have different heads.
            is_repeat = any(heads <= earlier or heads >= earlier for earlier in told)
            tally.right += is_new
            tally.found += is_new or is_repeat
            told.append(heads)
        tally.wanted += sum(not label["optional"] for label in wanted)
    tally.recalled = tally.right
    return tally
