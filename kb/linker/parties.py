"""Links an event's parties, and says what each one's text is of its entity: itself, a part or a person."""

from collections.abc import Callable, Sequence

from kgevent.kb.linker.decisions import NO_LINK, Link
from kgevent.kb.names import core_key, words_of
from kgevent.records import Event, Party, Span
from kgevent.tickers import ticker_key

SOURCE = "source"
_UNLINKED_ROLES = ("market", "sector", "person")
_BUSINESSES = ("company", "buyer", "seller", "target", "supplier", "rater")
_OUTSIDERS = frozenset(
    ["backer", "client", "competitor", "customer", "investor", "partner", "rival", "shareholder", "supplier"]
)


def link_parties(
    event: Event,
    slots: Sequence[tuple[Span | None, Link]],
    link_alone: Callable[[Party], Link],
    settle: Callable[[Party, Link], Link],
) -> None:
    """`slots` are the graph's links of the actor and the object. A party that is its slot's only one shares that link.

    `settle` weighs the graph's link of a party against the record's tickers.
    """
    for party in event.parties:
        party["entity"] = party["ticker"] = party["link"] = None
        if party["role"] in _UNLINKED_ROLES:
            continue
        link = settle(party, _link_of_slot(party, event, slots) or link_alone(party))
        is_business = link.ticker or link.type == "company"
        is_misread = party["role"] in _BUSINESSES and not (link.head or is_business)  # part of a place or a college
        if link.entity and not is_misread:
            party["entity"], party["ticker"], party["link"] = link.entity, link.ticker, "self" if link.head else "part"
    for party in event.parties:
        if party["entity"] is None and (owner := _owner(party, event.parties)):
            party["entity"], party["ticker"] = owner["entity"], owner["ticker"]
            party["link"] = "person" if party["role"] == "person" else "part"
    if any(party["role"] == SOURCE for party in event.parties):
        named = {party["ticker"] for party in event.parties if party["role"] != SOURCE} | {None}
        event.parties = [party for party in event.parties if party["role"] != SOURCE or party["ticker"] not in named]


def with_source(event: Event, text: str) -> Sequence[Party]:
    """The event's parties, and whoever says so. `link_parties` keeps that one only if it is a listed company."""
    start = text.find(event.source) if event.source else -1
    if start < 0 or any(party["text"] in event.source for party in event.parties):
        return event.parties
    span = start, start + len(event.source)
    return [
        *event.parties,
        Party(text=event.source, role=SOURCE, span=span, effect=0, entity=None, ticker=None, link=None),
    ]


def unless_misread(link: Link, event: Event, listed: frozenset[str]) -> Link:
    """A slot's link, unless the event shows its name to be a person's or a market's: "names Smith CEO"."""
    if not link.ticker or not link.key or ticker_key(link.ticker) in listed:
        return link
    roles = {party["role"] for party in event.parties if link.key in "".join(words_of(party["text"]))}
    return NO_LINK if roles and roles <= {"person", "market"} else link


def unless_outsider(link: Link, slot: str, event: Event) -> Link:
    """A slot's link, unless it only describes the slot's party: "Corvane supplier Norvale" is not Corvane."""
    if not link.entity or _OUTSIDERS.isdisjoint(slot.lower().split()):
        return link
    inside = [party["entity"] for party in event.parties if party["text"] in slot]
    return NO_LINK if inside and link.entity not in inside else link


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
