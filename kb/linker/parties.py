"""Links an event's parties, and says what each one's text is of its entity: itself, a part or a person."""

from collections.abc import Callable, Sequence

from kgevent.kb.linker.decisions import Link
from kgevent.kb.names import core_key, words_of
from kgevent.records import Event, Party, Span

_UNLINKED_ROLES = ("market", "sector", "person")
_BUSINESSES = ("company", "buyer", "seller", "target", "supplier", "rater")


def link_parties(event: Event, slots: Sequence[tuple[Span | None, Link]], link_alone: Callable[[Party], Link]) -> None:
    """`slots` are the links of the actor and the object. A party that is its slot's only one shares that link."""
    for party in event.parties:
        party["entity"] = party["ticker"] = party["link"] = None
        if party["role"] in _UNLINKED_ROLES:
            continue
        link = _link_of_slot(party, event, slots) or link_alone(party)
        is_business = link.ticker or link.type == "company"
        is_misread = party["role"] in _BUSINESSES and not (link.head or is_business)  # part of a place or a college
        if link.entity and not is_misread:
            party["entity"], party["ticker"], party["link"] = link.entity, link.ticker, "self" if link.head else "part"
    for party in event.parties:
        if party["entity"] is None and (owner := _owner(party, event.parties)):
            party["entity"], party["ticker"] = owner["entity"], owner["ticker"]
            party["link"] = "person" if party["role"] == "person" else "part"


def _link_of_slot(party: Party, event: Event, slots: Sequence[tuple[Span | None, Link]]) -> Link | None:
    """The slot has more to go on, for the link ("Gap shares") and against it ("Oracle Mining Corp")."""
    for span, link in slots:
        if span and [other for other in event.parties if span[0] <= other["span"][0] < span[1]] == [party]:
            if link.entity is None or tuple(span) == tuple(party["span"]):
                return link
            if link.key and link.key in "".join(words_of(party["text"])):
                return link._replace(head=link.head or link.key == core_key(party["text"]) or party["role"] != "target")
    return None


def _owner(party: Party, parties: Sequence[Party]) -> Party | None:
    """The company of an executive, or the seller of what has no name of its own: "Norvale sells its chip unit"."""
    if party["role"] == "person":
        role = "company"
    elif party["role"] == "target" and party["text"].rpartition(" ")[2].islower():
        role = "seller"
    else:
        return None
    return next((other for other in parties if other["role"] == role and other["entity"]), None)
