"""Links the names in events to a graph's entities, and abstains when unsure.

`mentions` finds the names in a slot, through `name_index`. `evidence` adds up `weights` for each entity that a name
may mean, and `decisions` picks one. Only the event's own document counts, and the graph as `timeline` has it that day.
"""

from collections.abc import Iterable
from functools import lru_cache

from kgevent.collector import collector_paused
from kgevent.kb.graph import Graph
from kgevent.kb.linker import evidence
from kgevent.kb.linker.claims import Claim, claim_of
from kgevent.kb.linker.decisions import NO_LINK, Link, SlotLinker
from kgevent.kb.linker.evidence import Context, Setting
from kgevent.kb.linker.mentions import Scanner
from kgevent.kb.linker.name_index import NameIndex
from kgevent.kb.linker.parties import link_parties
from kgevent.kb.names import word_list
from kgevent.kb.vocabulary import stated_relations
from kgevent.records import Document, Event, Party

_AGENTS, _PATIENTS = ({verb.replace("_", " ") for verb in word_list(name)} for name in ("agent", "patient"))


class Linker:
    """Links events to the entities of `graph`. A bare tuple links as the same fact does in a headline without tickers.

    >>> events = kgevent.extract("Norvale buys Brightwell")
    >>> Linker(load_graph("companies.csv")).link(events)
    >>> events[0].actor_ticker
    'NRV'
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph = graph.without_news()
        with collector_paused():
            index = NameIndex(graph)
        self._timeline = timeline = index.timeline
        self._slots = SlotLinker(graph, index)
        self._scans = [timeline.cached(Scanner(index, lower).scan) for lower in (False, True)]
        self._relations = lru_cache(1024)(lambda day: stated_relations(timeline.relations()))

    def link(self, events: Iterable[Event], documents: Iterable[Document] | None = None) -> list[Claim | None]:
        """Fill each event's link fields, and generalise linked names by their class.

        Args:
            events: They are changed in place. A dated one meets the graph as it stood on that date.
            documents: The document of each event, which supplies its tickers and the rest of its text.

        Returns:
            For each event, the fact that it claims between two whole names, or None.
        """
        with collector_paused():
            return self._link_all(events, documents)

    def _link_all(self, events: Iterable[Event], documents: Iterable[Document] | None) -> list[Claim | None]:
        if documents is None:
            return [
                self._link(event, "", Context((event.actor, event.object), (), event.published)) for event in events
            ]
        claims, previous = [], None
        for event, document in zip(events, documents, strict=True):
            if document is not previous:
                context = Context((document.title, document.abstract, document.body), document.tickers, event.published)
                previous = document
            claims.append(self._link(event, "" if document.triple else getattr(document, event.field), context))
        return claims

    def _link(self, event: Event, text: str, context: Context) -> Claim | None:
        self._timeline.move_to(event.published)
        style = evidence.style_of(event.action, text or event.actor + event.object)
        scan = self._scans[style == "lower"]
        actor_slot, object_slot = scan(event.actor), scan(event.object)
        passive = event.voice == "passive"
        actor = object = NO_LINK
        if actor_slot.mentions:
            fits = object_slot.business or (event.predicate in _AGENTS and not passive)
            setting = Setting(
                style, evidence.opens_sentence(text, event.actor_span, not passive), fits, bool(event.object)
            )
            actor = self._slots.link(event.actor, actor_slot, setting, context)
        if object_slot.mentions:
            opens = evidence.opens_sentence(text, event.object_span, passive or not event.actor)
            setting = Setting(style, opens, event.predicate in _PATIENTS, False)
            object = self._slots.link(event.object, object_slot, setting, context)
        event.actor_entity, event.actor_ticker = actor.entity, actor.ticker
        event.object_entity, event.object_ticker = object.entity, object.ticker
        event.actor_class = actor.category or event.actor_class
        event.object_class = object.category or event.object_class
        if event.parties:
            slots = (event.actor_span, actor), (event.object_span, object)
            link_parties(event, slots, lambda party: self._link_party(party, event, style, text, context))
        stated = self._relations(self._timeline.day).get(event.predicate)
        if stated and not stated.fits(actor.type, object.type):
            stated = None
        claim = claim_of(event, actor.head, object.head, stated)
        event.relation = stated.relation if stated and claim else None
        return claim

    def _link_party(self, party: Party, event: Event, style: str, text: str, context: Context) -> Link:
        scanned = self._scans[style == "lower"](party["text"])
        if not scanned.mentions:
            return NO_LINK
        setting = Setting(style, evidence.opens_sentence(text, party["span"], False), bool(event.type), False)
        return self._slots.link(party["text"], scanned, setting, context)
