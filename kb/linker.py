"""Links the names in events to a graph's entities, and abstains when unsure.

Each candidate gets a sum of evidence, from the form of the name, its letter case, the words around it, the record's
tickers and its neighbours in the graph. Only the event's own document and the graph are consulted.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from kgevent.kb.classes import entity_classes
from kgevent.kb.graph import NEWS, Graph
from kgevent.kb.mentions import FREQUENT, UNCOMMON, Mention, Phrase, Scanner, commonness
from kgevent.kb.name_index import SHORT, TRADE, NameIndex
from kgevent.kb.names import TOKEN, core_key, plain_words, ticker_key, word_list, words_of
from kgevent.kb.vocabulary import GROUP_TYPES, PLACE_TYPES, stated_relations
from kgevent.records import TEXT_FIELDS, Document, Event

LISTED_BY_RECORD = 3.0
UNLISTED_BY_RECORD = -0.5
NAMED_NEARBY = 2.5
NEIGHBOUR_NEARBY = 1.25
CUE = 1.5
MARGIN = 0.04  # by which the best candidate must lead the next
LISTED_MARGIN = 0.4  # a wrong ticker costs more
_CACHED_PHRASES = 100_000
_MAX_NAME_WORDS = 5


class Claim(NamedTuple):
    """The fact that an event is about. A name that the graph lacks has a NEWS: id, and its words as its label."""

    head: str
    relation: str
    tail: str
    head_label: str
    tail_label: str


class _Choice(NamedTuple):
    mention: Mention
    row: int


class _Link(NamedTuple):
    row: int | None = None
    ticker: str | None = None
    head: bool = False


@dataclass(slots=True)
class _Context:
    """What one document offers. `named` is worked out only when a decision needs it."""

    texts: Sequence[str]
    tickers: frozenset[str]
    date: str
    named: set[int] | None = None
    neighbours: set[int] = field(default_factory=set)


class _Setting(NamedTuple):
    """How far a slot's letter case can be trusted, and what its event suggests."""

    style: str  # sentence, title, upper or lower
    opens: bool  # the slot starts a sentence, where any word has a capital
    is_actor: bool
    fits_company: bool


class Linker:
    """`Linker(graph).link(events)`. A bare tuple links as the same fact does in a headline without tickers."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph = graph.without_news()
        self._entities = graph.entities
        self._index = NameIndex(graph)
        self._scanner = Scanner(self._index)
        self._scan = lru_cache(_CACHED_PHRASES)(self._scanner.scan)
        self._classes = entity_classes(graph)
        self._relations = stated_relations(graph.relations)
        self._neighbours = lru_cache(_CACHED_PHRASES)(graph.neighbours)
        self._agents, self._patients = ({verb.replace("_", " ") for verb in word_list(n)} for n in ("agent", "patient"))

    def link(self, events: Iterable[Event], documents: Iterable[Document] | None = None) -> list[Claim | None]:
        """Fill each event's link fields, and generalise linked names by their class. Returns each event's claim.

        `documents` runs in step with `events`, and supplies the record's tickers and the rest of its text.
        """
        if documents is None:
            return [self._link_event(event, None, _context(event, None)) for event in events]
        claims, previous = [], None
        for event, document in zip(events, documents, strict=True):
            if document is not previous:
                context, previous = _context(event, document), document
            claims.append(self._link_event(event, document, context))
        return claims

    def _link_event(self, event: Event, document: Document | None, context: _Context) -> Claim | None:
        text = getattr(document, event.field, "") if document and not document.triple else ""
        style = _style(event, text)
        actor_phrase, object_phrase = self._scan(event.actor), self._scan(event.object)
        passive = event.voice == "passive"
        actor = object = _Link()
        if actor_phrase.mentions:
            fits = object_phrase.business or (event.predicate in self._agents and not passive)
            setting = _Setting(style, _opens(text, event.actor_span, not passive), True, fits)
            actor = self._link_slot(event.actor, actor_phrase, setting, context)
        if object_phrase.mentions:
            opens = _opens(text, event.object_span, passive or not event.actor)
            setting = _Setting(style, opens, False, event.predicate in self._patients)
            object = self._link_slot(event.object, object_phrase, setting, context)
        event.actor_entity = None if actor.row is None else self._entities[actor.row].id
        event.object_entity = None if object.row is None else self._entities[object.row].id
        event.actor_ticker, event.object_ticker = actor.ticker, object.ticker
        if actor.row is not None and actor.head:
            event.actor_class = self._classes[actor.row] or event.actor_class
        if object.row is not None and object.head:
            event.object_class = self._classes[object.row] or event.object_class
        return self._claim(event, actor, object)

    def _claim(self, event: Event, actor: _Link, object: _Link) -> Claim | None:
        """Only between whole names: buying "Nokia's phone unit" is not buying Nokia."""
        event.relation = None
        tail = event.object_entity if object.head else _new_id(event.object)
        head = tail and (event.actor_entity if actor.head else _new_id(event.actor))
        if not head or not tail or head == tail or not event.predicate:
            return None
        stated = self._relations.get(event.predicate)
        if stated is None:
            return Claim(head, NEWS + event.predicate, tail, event.actor, event.object)
        event.relation = stated.relation
        if stated.reverse:
            return Claim(tail, stated.relation, head, event.object, event.actor)
        return Claim(head, stated.relation, tail, event.actor, event.object)

    def _link_slot(self, text: str, phrase: Phrase, setting: _Setting, context: _Context) -> _Link:
        choices = [
            _Choice(mention, row)
            for mention in phrase.mentions
            if (row := self._choose(mention, phrase, setting, context)) is not None
        ]
        if not choices:
            return _Link()
        best = choices[0] if len(choices) == 1 else self._pick(choices)
        ticker = self._ticker(best.row, context)
        for other in choices:  # "Google Maps" is an entity of its own, and news of the company that it names
            if not ticker and other.mention.first == best.mention.first and other.row in self._neighbours(best.row):
                ticker = self._ticker(other.row, context)
        head = any(choice.mention.head for choice in choices if choice.row == best.row)
        if not head and self._entities[best.row].type in PLACE_TYPES and _ends_in_name(text, setting):
            return _Link()  # "China's Zentara" is about Zentara
        return _Link(best.row, ticker, head)

    def _pick(self, choices: list[_Choice]) -> _Choice:
        """Of the longest matches, a listed company; then the phrase's head; then anything but a place."""

        def hidden(inner: _Choice) -> bool:
            first, last = inner.mention[:2]
            return any(
                outer.first <= first and last <= outer.last and (last - first, inner.mention.words) < (outer.last - outer.first, outer.words)
                and (outer.head or row not in self._neighbours(inner.row) or not self._entities[inner.row].tickers)
                for outer, row in choices
            )  # fmt: skip

        def order(choice: _Choice) -> tuple[bool, bool, bool, bool, int]:
            entity, mention = self._entities[choice.row], choice.mention
            return (
                not entity.tickers,
                not mention.head,
                entity.type in PLACE_TYPES,
                mention.case != "symbol",
                mention.first,
            )

        return min((choice for choice in choices if not hidden(choice)), key=order)

    def _ticker(self, row: int, context: _Context) -> str | None:
        tickers = self._entities[row].tickers
        if len(tickers) > 1:
            return next((ticker for ticker in tickers if ticker_key(ticker) in context.tickers), tickers[0])
        return tickers[0] if tickers else None

    def _choose(self, mention: Mention, phrase: Phrase, setting: _Setting, context: _Context) -> int | None:
        wording = _wording(mention, phrase, setting)
        scores: dict[int, float] = {}
        for row, strength, code in mention.candidates:
            entity = self._entities[row]
            if context.date and not (entity.start or "") <= context.date <= (entity.end or "9"):
                continue
            score = strength + (_as_code(mention, setting, wording) if code else wording)
            if entity.label.islower() and not entity.tickers and not code:  # a concept, such as "interest rate"
                score = (
                    strength - (1 if mention.case in ("lower", "sentence") else 2)
                    if mention.head and not mention.modified
                    else -9
                )
            if context.tickers and entity.tickers:
                listed = not context.tickers.isdisjoint(self._index.ticker_keys[row])
                score += LISTED_BY_RECORD if listed else UNLISTED_BY_RECORD
            if score >= -NAMED_NEARBY:
                scores[row] = score
        if not scores:
            return None
        best = self._clear_winner(scores)
        if best is None or (len(scores) > 1 and scores[best] < LISTED_BY_RECORD):
            named = self._named(context)
            for row in scores:
                scores[row] += NAMED_NEARBY if row in named else NEIGHBOUR_NEARBY * (row in context.neighbours)
            best = self._clear_winner(scores)
        return best

    def _clear_winner(self, scores: dict[int, float]) -> int | None:
        rows = [row for row, score in scores.items() if score >= 0]
        if len(rows) < 2:
            return rows[0] if rows else None
        (top, best), *others = sorted(((scores[row] + self._index.prominence(row), row) for row in rows), reverse=True)
        rivals = (
            row for score, row in others if score > top - (LISTED_MARGIN if self._entities[row].tickers else MARGIN)
        )
        return best if all(self._are_one_company(best, row) for row in rivals) else None

    def _are_one_company(self, first: int, second: int) -> bool:
        """Share classes, and duplicates."""
        one, other = self._entities[first], self._entities[second]
        key = plain_words if one.tickers and other.tickers else core_key
        return one.type == other.type == "company" and key(one.label) == key(other.label)

    def _named(self, context: _Context) -> set[int]:
        """The entities that the document names beyond doubt. Also notes their neighbours, and those of its tickers."""
        if context.named is None:
            context.named = set()
            for mention in (m for text in context.texts for m in self._scanner.scan(text).mentions):
                distinct = mention.commonness == UNCOMMON or mention.bonus > 0 or mention.case in ("capital", "upper")
                if distinct and mention.bonus >= 0 and (mention.last - mention.first > 1 or mention.case == "symbol"):
                    least = TRADE if mention.commonness == UNCOMMON else SHORT
                    context.named.update(
                        row for row, strength, code in mention.candidates if strength >= least and not code
                    )
                elif (
                    mention.commonness == UNCOMMON
                    and len(mention.candidates) == 1
                    and mention.candidates[0].strength > SHORT
                ):
                    context.neighbours.update(self._near(mention.candidates[0].row))
            listed = (row for ticker in context.tickers for row in self._index.tickers.get(ticker, ()))
            for row in (*context.named, *listed):
                context.neighbours.update(self._near(row))
        return context.named

    def _near(self, row: int) -> Iterable[int]:
        """Sharing a country with something in the document shows nothing."""
        return () if self._entities[row].type in PLACE_TYPES | GROUP_TYPES else self._neighbours(row)


def _context(event: Event, document: Document | None) -> _Context:
    date = (event.published or "")[:10]
    if document is None:
        return _Context((event.actor, event.object, *event.modifiers), frozenset(), date)
    return _Context(
        [getattr(document, name) for name in TEXT_FIELDS], frozenset(map(ticker_key, document.tickers)), date
    )


def _style(event: Event, text: str) -> str:
    """The action shows whether capitals mean anything: it has them only in Title Case and in all capitals."""
    if event.action.isupper():
        return "upper"
    if event.action and not event.action.islower():
        return "title"
    return "lower" if (text or f"{event.actor} {event.object}").islower() else "sentence"


def _opens(text: str, span: Sequence[int] | None, by_role: bool) -> bool:
    if not text or not span:
        return by_role
    before = text[max(0, span[0] - 2) : span[0]]
    return not (len(before) == 2 and before[0].islower() and before[1] == " ")


def _wording(mention: Mention, phrase: Phrase, setting: _Setting) -> float:
    """What letter case and the nearby words add to the strength of a name."""
    if mention.case == "symbol":
        return 0.0
    score, cased = mention.bonus, setting.style == "sentence"
    if cased:
        score -= 2.5 * (
            mention.renamed or (mention.crowded_before and mention.words == 1 and mention.first > setting.opens)
        )
        score -= 1.25 * (mention.crowded_after and mention.words == 1 and not mention.renamed)
    elif mention.renamed:
        score -= 2.5
    if mention.commonness == UNCOMMON:
        return score - 0.5 * (mention.case == "lower" and setting.style != "lower")
    if mention.case == "lower" and setting.style != "lower":
        return score - (7.0 if mention.words == 1 else 4.5)
    if mention.words > 1:
        return score - (1.25 if mention.case in ("lower", "sentence") else 0.25)
    if cased and (mention.first > 0 or not setting.opens):
        return score - 0.5 * mention.commonness  # a capital in mid-sentence marks a name
    whole = mention.last - mention.first == phrase.length
    score -= 2.75 if mention.commonness == FREQUENT else 1.25
    if mention.modified and mention.bonus <= 0:
        return score - 3.0
    if mention.marked or (whole and setting.fits_company):
        return score + CUE
    return score if whole and setting.is_actor else score - 1.0


def _as_code(mention: Mention, setting: _Setting, wording: float) -> float:
    """ "ALL" and "US" are codes only in capitals that stand out."""
    if mention.case == "upper" and setting.style != "upper":
        return mention.bonus - 2.5 * (mention.renamed or mention.words > 2)
    if mention.commonness == UNCOMMON:
        return wording - (0.0 if setting.style == "upper" else 1.0)
    return wording - 1.0


def _ends_in_name(text: str, setting: _Setting) -> bool:
    last = TOKEN.findall(text)[-1]
    return last[0].isupper() and (setting.style == "sentence" or commonness(last.lower()) == UNCOMMON)


@lru_cache(_CACHED_PHRASES)
def _new_id(text: str) -> str | None:
    """An id for a slot that is a proper name and nothing else."""
    words = text.split()
    if not 0 < len(words) <= _MAX_NAME_WORDS or not all(word[0].isupper() or word == "&" for word in words):
        return None
    keys = words_of(text)
    if re.search(r"\d|['’][sS] ", text) or not (word_list("business") | word_list("abbreviation")).isdisjoint(keys):
        return None
    distinct = (key for key in keys if commonness(key) == UNCOMMON)
    return NEWS + core_key(text) if any(distinct) else None
