"""The relations that kgevent knows by name, and the ones that actions state."""

import re
from functools import cache
from typing import NamedTuple

from kgevent.kb.names import data_rows

INSTANCE_OF, INDUSTRY, SECTOR, COUNTRY, PART_OF = "P31", "P452", "sector", "P17", "P361"
OWNS, INVESTOR, EXECUTIVE_OF, MERGED = "P1830", "P1951", "executive_of", "merged_with"
AGREED_TO_BUY, AGREED_TO_MERGE = "agreed_to_buy", "agreed_to_merge_with"
SYMMETRIC = frozenset({"P2652", "competes_with", MERGED, AGREED_TO_MERGE})
GROUP_TYPES = frozenset({"class", "industry", "sector"})  # these describe entities, and name none
PLACE_TYPES = frozenset({"country", "place"})


class Stated(NamedTuple):
    relation: str
    reverse: bool  # the event's object is the fact's head
    not_heads: frozenset[str] = frozenset()  # types: a company that is hired is no employee
    not_tails: frozenset[str] = frozenset()

    def fits(self, actor_type: str, object_type: str) -> bool:
        head, tail = (object_type, actor_type) if self.reverse else (actor_type, object_type)
        return head not in self.not_heads and tail not in self.not_tails


def readable(identifier: str) -> str:
    """The words in an IRI's last part, or in a name such as `foundedBy`."""
    last = re.split(r"[/#]", identifier.rstrip("/#"))[-1]
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", last).replace("_", " ")


@cache
def relation_labels() -> dict[str, str]:
    return {row[0]: row[1] for row in data_rows("relations.tsv")}


@cache
def relation_names() -> dict[str, str]:
    """Each label of a relation in relations.tsv -> its id."""
    return {
        name: id
        for id, label, _, _, others, _, _ in data_rows("relations.tsv")
        for name in (label, *others.split(","))
        if name
    }


def known_relations(relations: dict[str, str]) -> dict[str, str]:
    """A graph's relation id -> the id in relations.tsv that it means, where there is one."""
    by_name = relation_names()
    found = {id: id if id in relation_labels() else by_name.get(label.lower()) for id, label in relations.items()}
    return {id: known for id, known in found.items() if known}


def stated_relations(relations: dict[str, str]) -> dict[str, Stated]:
    """Predicate -> the relation that it states, by the graph's own id where the graph has that relation."""
    own = {known: id for id, known in known_relations(relations).items() if known not in relations}
    stated = {
        predicate: Stated(own.get(id, id), reverse, _types(not_heads), _types(not_tails))
        for id, _, *predicates, _, not_heads, not_tails in data_rows("relations.tsv")
        for reverse, listed in zip((False, True), predicates, strict=True)
        for predicate in filter(None, listed.split(","))
    }
    for id, label in relations.items():  # a relation that is itself a verb: "licenses", "competes with"
        verb, *rest = label.lower().split() or [""]
        for lemma in (verb, verb.removesuffix("s"), verb.removesuffix("es")):
            if id not in relation_labels():
                stated.setdefault(" ".join([lemma, *rest]), Stated(id, False))
    return stated


def _types(cell: str) -> frozenset[str]:
    return frozenset(filter(None, cell.split(",")))
