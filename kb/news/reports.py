"""The facts that one linked event reports, by the rules in kb/data/facts.toml."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product
from typing import Any, NamedTuple

from kgevent.kb.graph import NEWS, Graph
from kgevent.kb.linker.claims import Claim
from kgevent.kb.news import deals
from kgevent.kb.news.deals import deal_words, fact_rules, predicates
from kgevent.kb.news.sides import Side, side_of
from kgevent.kb.vocabulary import AGREED_TO_BUY, AGREED_TO_MERGE, INVESTOR, MERGED, OWNS, PLACE_TYPES
from kgevent.records import Event, Party

HOLDS, ENDS, COMPLETES, MENTIONS, DOUBTS = "holds", "ends", "completes", "mentions", "doubts"
_MOST_SIDES = 3  # a longer list is more often a misread name


class Report(NamedTuple):
    """`change` is HOLDS or ENDS, or else what a report does to a deal: COMPLETES, MENTIONS or DOUBTS."""

    head: str
    head_label: str
    head_type: str
    relation: str
    tail: str
    tail_label: str
    tail_type: str
    change: str


def reports_of(
    event: Event, sentence: Sequence[Event], claim: Claim | None, graph: Graph, is_tagged: bool
) -> list[Report]:
    """`sentence` is all the events of the event's sentence, and `claim` what its verb states between two names.

    In a record that `is_tagged`, a fact that touches no listed company is too often a misreading.
    """
    if is_tagged and not (event.actor_ticker or event.object_ticker or any(party["ticker"] for party in event.parties)):
        return []
    if event.type == "acquisition":
        found = _of_deal(event, sentence, graph)
    elif event.negated or event.modality == "possible":
        return []
    elif event.type in _rules():
        found = _by_rule(event, _rules()[event.type], graph)
        if any(other.type == "acquisition" for other in sentence):  # "clears Norvale-Brightwell deal" names two
            found = (fact for fact in found if "-" not in fact[2].label)
    elif event.predicate in _nouns():
        found = _of_noun(event, graph)
    elif claim and event.modality == "stated" and not claim.relation.startswith(NEWS):
        return [Report(claim.head, claim.head_label, "", claim.relation, claim.tail, claim.tail_label, "", HOLDS)]
    else:
        return []
    return [
        Report(*head[:3], relation, *tail[:3], change)
        for head, relation, tail, change in found
        if head.id != tail.id and (head.is_listed or tail.is_listed or not is_tagged)
    ]


@cache
def _rules() -> dict[str, dict[str, Any]]:
    return {rule["type"]: rule | {"predicates": predicates(rule["predicates"])} for rule in fact_rules()["rule"]}


@cache
def _nouns() -> dict[str, tuple[str, bool]]:
    """Predicate -> its relation, and whether the actor is the tail."""
    return {
        f"be {noun} of": (relation, table == "tail_nouns")
        for table in ("head_nouns", "tail_nouns")
        for relation, nouns in fact_rules()[table].items()
        for noun in nouns.split()
    }


Found = Iterator[tuple[Side, str, Side, str]]


def _sides(event: Event, graph: Graph, places: str = "") -> dict[str, list[Side]]:
    sides = defaultdict(list)
    for party in event.parties:
        side = side_of(party, graph)
        if side and _fits_role(side, party, event, party["role"] in places):
            sides[party["role"]].append(side)
    return defaultdict(list, {role: found for role, found in sides.items() if len(found) <= _MOST_SIDES})


def _fits_role(side: Side, party: Party, event: Event, may_be_place: bool) -> bool:
    if side.type in PLACE_TYPES:  # in "U.S. workers sue", the plaintiff is not the country
        return may_be_place and party["text"] in (event.actor, event.object)
    if party["role"] == "customer" and event.predicate in deal_words("delivers"):  # the object is the goods
        return party["text"] == event.object or party["text"] not in event.object
    if party["role"] == "authority":
        return deal_words("courts").isdisjoint(side.label.lower().split())
    return side.type != "person" or party["role"] in ("person", "plaintiff", "defendant", "buyer")


def _by_rule(event: Event, rule: dict[str, Any], graph: Graph) -> Found:
    if event.predicate in rule["predicates"] and event.verb and (event.modality == "stated" or rule.get("planned")):
        sides = _sides(event, graph, rule.get("places", ""))
        heads, tails = sides[rule["head"]], sides[rule["tail"]]
        if rule["relation"] == "executive_of" and len(tails) > 1:
            return
        for head, tail in combinations(heads, 2) if heads is tails else product(heads, tails):
            yield head, rule["relation"], tail, ENDS if rule.get("ends") else HOLDS


def _of_noun(event: Event, graph: Graph) -> Found:
    relation, is_reversed = _nouns()[event.predicate]
    named = {side.label: side for side in _sides(event, graph)["company"]}
    if event.actor in named and event.object in named:
        head, tail = (event.object, event.actor) if is_reversed else (event.actor, event.object)
        yield named[head], relation, named[tail], HOLDS


def _of_deal(event: Event, sentence: Sequence[Event], graph: Graph) -> Found:
    sides, stage = _sides(event, graph), deals.stage_of(event, sentence)
    purchases = list(product(sides["buyer"], sides["target"]))
    if deals.is_for_stake(event):
        is_held = event.modality == "stated" and not event.negated and event.predicate in deal_words("invests")
        yield from ((target, INVESTOR, buyer, HOLDS) for buyer, target in purchases if is_held)
        return
    is_merger = len(sides["buyer"]) == 2 and all(party["role"] in ("buyer", "source") for party in event.parties)
    if is_merger and "merg" not in f"{event.predicate} {event.object}".lower() and "combine" not in event.predicate:
        return
    agreed, done = (AGREED_TO_MERGE, MERGED) if is_merger else (AGREED_TO_BUY, OWNS)
    for buyer, target in [(sides["buyer"][0], sides["buyer"][1])] if is_merger else purchases:
        if stage in (deals.AGREED, deals.CANCELLED):
            yield buyer, agreed, target, HOLDS if stage == deals.AGREED else ENDS
        elif stage in (deals.DONE, deals.COMPLETED):
            yield buyer, done, target, HOLDS if stage == deals.DONE else COMPLETES
        elif event.negated or (stage == deals.RUMOURED and event.predicate in deal_words("buys") | deal_words("bids")):
            yield buyer, agreed, target, DOUBTS
        elif event.modality == "planned" and not is_merger:
            yield buyer, agreed, target, MENTIONS
    if stage in (deals.DONE, deals.COMPLETED):
        yield from ((seller, OWNS, target, ENDS) for seller, target in product(sides["seller"], sides["target"]))
