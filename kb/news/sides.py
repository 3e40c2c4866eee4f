"""A party as one end of a fact."""

from typing import NamedTuple

from kgevent.kb.graph import NEWS, Graph
from kgevent.kb.linker.claims import is_proper_name
from kgevent.kb.linker.written_names import written_name
from kgevent.kb.names import FREQUENT, commonness, core_key, word_list, words_of
from kgevent.records import Party

_TYPES = {"person": "person", "authority": "organization"}
_MOST_WORDS = 3  # more are two names run together


class Side(NamedTuple):
    id: str
    label: str
    type: str
    is_listed: bool


def side_of(party: Party, graph: Graph) -> Side | None:
    """None unless the party is a whole name: "Brightwell's chip unit" is not Brightwell."""
    text, entity = party["text"], party["entity"]
    if party["role"] == "person":  # its link is to the employer
        entity = NEWS + core_key(text) if _is_full_name(text) else None
    elif entity is None:
        entity = NEWS + core_key(text) if _is_one_name(text) else None
    elif party["link"] != "self":
        return None
    if entity is None:
        return None
    known = graph.entity(entity).type if entity in graph.rows else ""
    return Side(
        entity, text, known or _TYPES.get(party["role"], "company"), bool(party["ticker"]) and party["link"] == "self"
    )


def _is_full_name(text: str) -> bool:
    """A surname alone could be anybody's, and "Norvale Asia" is an office."""
    words = words_of(text)
    return 1 < len(words) <= _MOST_WORDS and is_proper_name(text) and words[-1] not in _regions()


def _is_one_name(text: str) -> bool:
    name = written_name(text)
    if name is None or len(text) < 3 or not is_proper_name(text):
        return False
    return name.formal or (len(name.words) <= _MOST_WORDS and min(map(commonness, name.words)) < FREQUENT)


def _regions() -> frozenset[str]:
    return word_list("region") | word_list("continent")
