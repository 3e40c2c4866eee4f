"""Links the names in events to a graph's entities, and abstains when unsure.

Each candidate gets a sum of evidence, from the form of the name, its letter case, the words around it, the record's
tickers and its neighbours in the graph. Only the event's own document and the graph are consulted.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from kgevent.collector import collector_paused
from kgevent.kb.classes import Classes
from kgevent.kb.graph import Graph
from kgevent.kb.linker import evidence
from kgevent.kb.linker.claims import Claim, claim_of
from kgevent.kb.linker.evidence import Context, Setting
from kgevent.kb.linker.mentions import Mention, ScannedSlot, Scanner
from kgevent.kb.linker.name_index import NameIndex
from kgevent.kb.memo import Memo
from kgevent.kb.names import TOKEN, commonness, word_list
from kgevent.kb.vocabulary import PLACE_TYPES, Stated, stated_relations
from kgevent.records import Document, Event
from kgevent.tickers import ticker_key

MARGIN = 0.04  # by which the best candidate must lead the next
LISTED_MARGIN = 0.4  # a wrong ticker costs more
_CACHED_PHRASES = 100_000
_CACHED_DAYS = 4
_AGENTS, _PATIENTS = ({verb.replace("_", " ") for verb in word_list(name)} for name in ("agent", "patient"))


class _Choice(NamedTuple):
    mention: Mention
    row: int


class _Link(NamedTuple):
    entity: str | None = None
    ticker: str | None = None
    head: bool = False
    category: str = ""
    type: str = ""


_NO_LINK = _Link()


class Linker:
    """`Linker(graph).link(events)`. A bare tuple links as the same fact does in a headline without tickers."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph = graph.without_news()
        with collector_paused():
            self._index = NameIndex(graph)
        self._scanners = [Scanner(self._index, lower) for lower in (False, True)]
        self._class_of = lru_cache(None)(lambda dated: lru_cache(None)(Classes(graph, dated).of))
        self._as_of = lru_cache(_CACHED_DAYS)(self._linker_as_of)

    def link(self, events: Iterable[Event], documents: Iterable[Document] | None = None) -> list[Claim | None]:
        """Fill each event's link fields, and generalise linked names by their class. Returns each event's claim.

        `documents` runs in step with `events`, and supplies the record's tickers and the rest of its text.
        A dated event meets the graph as it stood on that date.
        """
        with collector_paused():
            work = list(_with_contexts(events, documents))
            days = [self._index.timeline.last_change(event.published) for event, _, _ in work]
            claims: list[Claim | None] = [None] * len(work)
            for number in sorted(range(len(work)), key=lambda number: days[number] or ""):
                claims[number] = self._as_of(days[number]).link(*work[number])
            return claims

    def _linker_as_of(self, day: str | None) -> "_DatedLinker":
        relations = stated_relations(self._index.timeline.relations(day))
        return _DatedLinker(self._index.on(day), self._scanners, self._class_of(day is not None), relations)


def _with_contexts(
    events: Iterable[Event], documents: Iterable[Document] | None
) -> Iterator[tuple[Event, str, Context]]:
    """Each event with the text that its spans point into, and what its document offers."""
    if documents is None:
        yield from ((event, "", Context((event.actor, event.object), (), event.published)) for event in events)
        return
    previous = None
    for event, document in zip(events, documents, strict=True):
        if document is not previous:
            context = Context((document.title, document.abstract, document.body), document.tickers, event.published)
            previous = document
        yield event, "" if document.triple else getattr(document, event.field), context


class _DatedLinker:
    """Links the events of the days on which the graph stood as `index` knows it."""

    def __init__(
        self, index: NameIndex, scanners: list[Scanner], class_of: Callable[[int], str], relations: dict[str, Stated]
    ) -> None:
        self._index, self._entities, self._class_of, self._relations = index, index.entities, class_of, relations
        self._decided: dict[tuple[str, Setting, frozenset[str]], _Link] = {}
        self._phrases = [Memo(scanner.using(index).scan, _CACHED_PHRASES) for scanner in scanners]

    def link(self, event: Event, text: str, context: Context) -> Claim | None:
        style = evidence.style_of(event.action, text or event.actor + event.object)
        phrases = self._phrases[style == "lower"]
        actor_phrase, object_phrase = phrases[event.actor], phrases[event.object]
        passive = event.voice == "passive"
        actor = object = _NO_LINK
        if actor_phrase.mentions:
            fits = object_phrase.business or (event.predicate in _AGENTS and not passive)
            setting = Setting(
                style, evidence.opens_sentence(text, event.actor_span, not passive), fits, bool(event.object)
            )
            actor = self._link_slot(event.actor, actor_phrase, setting, context)
        if object_phrase.mentions:
            opens = evidence.opens_sentence(text, event.object_span, passive or not event.actor)
            setting = Setting(style, opens, event.predicate in _PATIENTS, False)
            object = self._link_slot(event.object, object_phrase, setting, context)
        event.actor_entity, event.actor_ticker = actor.entity, actor.ticker
        event.object_entity, event.object_ticker = object.entity, object.ticker
        event.actor_class = actor.category or event.actor_class
        event.object_class = object.category or event.object_class
        stated = self._relations.get(event.predicate)
        if stated and not stated.fits(actor.type, object.type):
            stated = None
        claim = claim_of(event, actor.head, object.head, stated)
        event.relation = stated.relation if stated and claim else None
        return claim

    def _link_slot(self, text: str, phrase: ScannedSlot, setting: Setting, context: Context) -> _Link:
        """A decision that needed neither the document's text nor its date holds wherever the slot recurs."""
        case = text, setting, context.tickers
        if (link := self._decided.get(case)) is None:
            context.consulted = False
            link = self._decide(text, phrase, setting, context)
            if not context.consulted:
                if len(self._decided) >= _CACHED_PHRASES:
                    self._decided.clear()
                self._decided[case] = link
        return link

    def _decide(self, text: str, phrase: ScannedSlot, setting: Setting, context: Context) -> _Link:
        choices = [
            _Choice(mention, row)
            for mention in phrase.mentions
            if (row := self._choose(mention, phrase, setting, context)) is not None
        ]
        if not choices:
            return _NO_LINK
        mention, row = choices[0] if len(choices) == 1 else self._pick(choices)
        entity, ticker, head = self._entities[row], self._ticker(row, context), mention.head
        for other in choices if len(choices) > 1 else ():
            head = head or (other.row == row and other.mention.head)
            # "Google Maps" is an entity of its own, and news of the company that it names.
            if not ticker and other.mention.first == mention.first and other.row in self._index.neighbours(row):
                ticker = self._ticker(other.row, context)
        if not head and entity.type in PLACE_TYPES and _ends_in_name(text, setting):
            return _NO_LINK  # "China's Zentara" is about Zentara
        return _Link(entity.id, ticker, head, self._class_of(row) if head else "", entity.type)

    def _pick(self, choices: list[_Choice]) -> _Choice:
        """Of the longest matches, a listed company; then the phrase's head; then anything but a place."""

        def hides(outer: _Choice, inner: _Choice) -> bool:
            wide, narrow = outer.mention, inner.mention
            if not (wide.first <= narrow.first and narrow.last <= wide.last and len(narrow.key) < len(wide.key)):
                return False
            owns_it = bool(self._entities[inner.row].tickers) and outer.row in self._index.neighbours(inner.row)
            return wide.head or not owns_it

        def order(choice: _Choice) -> tuple[bool, bool, bool, int]:
            entity, mention = self._entities[choice.row], choice.mention
            return not entity.tickers, not mention.head, entity.type in PLACE_TYPES, mention.first

        return min((inner for inner in choices if not any(hides(outer, inner) for outer in choices)), key=order)

    def _ticker(self, row: int, context: Context) -> str | None:
        tickers = self._entities[row].tickers
        if len(tickers) > 1:
            return next((ticker for ticker in tickers if ticker_key(ticker) in context.tickers), tickers[0])
        return tickers[0] if tickers else None

    def _choose(self, mention: Mention, phrase: ScannedSlot, setting: Setting, context: Context) -> int | None:
        scores = evidence.scores(mention, mention.last - mention.first == phrase.length, setting, context)
        if not scores:
            return None
        if len(scores) == 1 and min(scores.values()) >= 0:
            return next(iter(scores))
        best = self._clear_winner(scores)
        doubtful = best is None or self._has_close_rival(best, scores)
        if doubtful and evidence.surroundings(mention, setting) > evidence.LONGER_NAME:
            for row in scores:
                scores[row] += self._support(row, scores[row], mention.key, context)
            best = self._clear_winner(scores)
        return best

    def _has_close_rival(self, best: int, scores: dict[int, float]) -> bool:
        lead = scores[best] + self._index.prominence(best)
        return any(
            row != best and score + self._index.prominence(row) + self._if_named(row) > lead
            for row, score in scores.items()
        )

    def _if_named(self, row: int) -> float:
        return evidence.NAMED_NEARBY + evidence.NAMED_PERSON * (self._entities[row].type == "person")

    def _support(self, row: int, score: float, key: str, context: Context) -> float:
        """Whether the document gives a longer name of the entity, or else names or lists one of its neighbours."""
        if context.mentions_any([name for name in self._index.long_names(row) if len(name) > len(key)]):
            return self._if_named(row)
        if score + evidence.NEIGHBOUR_NEARBY < 0:
            return 0.0
        names, tickers = self._index.neighbour_names(row)
        nearby = not context.tickers.isdisjoint(tickers) or context.mentions_any(names - {key})
        return evidence.NEIGHBOUR_NEARBY if nearby else 0.0

    def _clear_winner(self, scores: dict[int, float]) -> int | None:
        rows = [row for row, score in scores.items() if score >= 0]
        if len(rows) < 2:
            return rows[0] if rows else None
        (top, best), *others = sorted(((scores[row] + self._index.prominence(row), row) for row in rows), reverse=True)
        rivals = (
            row for score, row in others if score > top - (LISTED_MARGIN if self._entities[row].tickers else MARGIN)
        )
        return best if all(self._index.are_one_company(best, row) for row in rivals) else None


def _ends_in_name(text: str, setting: Setting) -> bool:
    last = TOKEN.findall(text)[-1]
    return last[0].isupper() and (setting.style == "sentence" or not commonness(last.lower()))
