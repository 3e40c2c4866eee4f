"""Links the names in events to a graph's entities, and abstains when unsure.

`mentions` finds the names in a slot, through `name_index`. `evidence` adds up `weights` for each entity that a name
may mean, and `decisions` picks one. The graph counts as `timeline` has it on the event's day.

`tags` matches names with the record's own tickers, by `abbreviations` and by the `feed_names` that earlier records
taught. `feed_links` settles each name between the two.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from kgevent.collector import collector_paused
from kgevent.kb.graph import Graph
from kgevent.kb.linker import evidence
from kgevent.kb.linker.claims import Claim, claim_of
from kgevent.kb.linker.decisions import NO_LINK, Link, SlotLinker
from kgevent.kb.linker.evidence import Context, Setting
from kgevent.kb.linker.feed_links import FeedLinks
from kgevent.kb.linker.feed_names import FeedNames
from kgevent.kb.linker.mentions import Scanner
from kgevent.kb.linker.name_index import NameIndex
from kgevent.kb.linker.parties import link_parties, unless_misread, unless_outsider, with_source
from kgevent.kb.linker.tags import TagMatch, match_in, match_tags, naming_texts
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

    def __init__(self, graph: Graph, feed: FeedNames | None = None) -> None:
        self.graph = graph = graph.without_news()
        self.feed = feed or FeedNames()
        with collector_paused():
            index = NameIndex(graph)
        self._timeline = timeline = index.timeline
        self._slots = SlotLinker(graph, index)
        self._feed_links = FeedLinks(graph, index, self.feed, self._slots.class_of)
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
                self._link(event, "", Context((event.actor, event.object), (), event.published), {}) for event in events
            ]
        claims = []
        for _, pairs in groupby(zip(events, documents, strict=True), lambda pair: id(pair[1])):
            own, (document, *_) = zip(*pairs, strict=True)
            context = Context((document.title, document.abstract, document.body), document.tickers, own[0].published)
            matches = {}
            if document.tickers or self.feed.lessons:
                texts = naming_texts((event.actor, event.object, event.parties) for event in own)
                texts += [event.source for event in own if event.source and event.source not in texts]
                matches = match_tags(texts, document.tickers, context.day, self.feed)
            for event in own:
                text = "" if document.triple else getattr(document, event.field)
                claims.append(self._link(event, text, context, matches))
        return claims

    def _link(self, event: Event, text: str, context: Context, matches: dict[str, TagMatch]) -> Claim | None:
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
        event.parties = with_source(event, text)
        if event.parties:
            actor, object = (unless_misread(link, event, context.tickers) for link in (actor, object))
            slots = (event.actor_span, actor), (event.object_span, object)
            link_parties(
                event,
                slots,
                lambda party: self._link_party(party, event, style, text, context),
                lambda party, link: self._feed_links.settle(link, matches.get(party["text"]), context),
            )
        actor = self._feed_links.settle(actor, match_in(event.actor, matches), context)
        object = self._feed_links.settle(object, match_in(event.object, matches), context)
        actor, object = unless_outsider(actor, event.actor, event), unless_outsider(object, event.object, event)
        event.actor_entity, event.actor_ticker = actor.entity, actor.ticker
        event.object_entity, event.object_ticker = object.entity, object.ticker
        event.actor_class = actor.category or event.actor_class
        event.object_class = object.category or event.object_class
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
