"""The fact that an event is about."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgevent.kb.graph import NEWS
from kgevent.kb.names import commonness, core_key, word_list, words_of
from kgevent.kb.vocabulary import Stated
from kgevent.records import Event

_MAX_NAME_WORDS = 5
_NOT_IN_A_NAME = re.compile(r"(?:^| )[^A-ZÀ-Þ&]|\d|['’][sS] ")


class Claim(NamedTuple):
    """A name that the graph lacks has a NEWS: id, and the event's words as its label."""

    head: str
    relation: str
    tail: str
    head_label: str
    tail_label: str


def claim_of(event: Event, whole_actor: bool, whole_object: bool, stated: Stated | None) -> Claim | None:
    """Only between whole names: buying "Nokia's phone unit" is not buying Nokia."""
    tail = event.object_entity if whole_object else _news_id(event.object)
    head = tail and (event.actor_entity if whole_actor else _news_id(event.actor))
    if not head or not tail or head == tail or not event.predicate:
        return None
    if stated and stated.reverse:
        return Claim(tail, stated.relation, head, event.object, event.actor)
    return Claim(head, stated.relation if stated else NEWS + event.predicate, tail, event.actor, event.object)


@lru_cache(100_000)
def _news_id(text: str) -> str | None:
    return NEWS + core_key(text) if is_proper_name(text) and not all(map(commonness, words_of(text))) else None


def is_proper_name(text: str) -> bool:
    """Whether a text has the form of a name and nothing else."""
    if _NOT_IN_A_NAME.search(text) or text.count(" ") >= _MAX_NAME_WORDS:
        return False
    keys = words_of(text)
    if not all(word_list(name).isdisjoint(keys) for name in ("business", "abbreviation")):
        return False
    return word_list("function").isdisjoint(set(keys) - {"and", "the", "s"})
