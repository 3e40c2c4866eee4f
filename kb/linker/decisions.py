"""Chooses the entity that one slot names, or abstains."""

from functools import lru_cache
from typing import NamedTuple

from kgevent import tracing
from kgevent.kb.classes import Classes
from kgevent.kb.graph import Graph
from kgevent.kb.linker import evidence, weights
from kgevent.kb.linker.evidence import Context, Setting
from kgevent.kb.linker.mentions import Mention, ScannedSlot
from kgevent.kb.linker.name_index import NameIndex
from kgevent.kb.linker.timeline import CACHED
from kgevent.kb.names import TOKEN, commonness
from kgevent.kb.vocabulary import PLACE_TYPES
from kgevent.tickers import ticker_key


class Link(NamedTuple):
    entity: str | None = None
    ticker: str | None = None
    head: bool = False  # the slot is about the entity, and doesn't just mention it
    category: str = ""
    type: str = ""
    key: str = ""  # of the name that was linked


NO_LINK = Link()


class Weighing(NamedTuple):
    """For a trace: the score of each entity that a mention may mean, by its row, and the one that won."""

    slot: str
    mention: Mention
    scores: dict[int, float]
    prominence: dict[int, float]
    best: int | None


class _Choice(NamedTuple):
    mention: Mention
    row: int


class SlotLinker:
    def __init__(self, graph: Graph, index: NameIndex) -> None:
        self._index, self._entities, self._timeline = index, graph.entities, index.timeline
        self._decided: dict[tuple[str, Setting, frozenset[str]], Link] = {}
        self._classes = lru_cache(None)(lambda dated: Classes(graph, dated))
        self.class_of = self._timeline.cached(self._class_on_the_day)

    def _class_on_the_day(self, row: int) -> str:
        return self._classes(self._timeline.hides_entities()).of(row)

    def link(self, text: str, slot: ScannedSlot, setting: Setting, context: Context) -> Link:
        """A decision that needed neither the document's text nor its date holds wherever the slot recurs."""
        case = text, setting, context.tickers
        if (link := self._decided.get(case)) is None:
            context.consulted = self._timeline.consulted = False
            link = self._decide(text, slot, setting, context)
            if not (context.consulted or self._timeline.consulted):
                if len(self._decided) >= CACHED:
                    self._decided.clear()
                self._decided[case] = link
        return link

    def _decide(self, text: str, slot: ScannedSlot, setting: Setting, context: Context) -> Link:
        choices = [
            _Choice(mention, row)
            for mention in slot.mentions
            if (row := self._choose(text, mention, slot, setting, context)) is not None
        ]
        if not choices:
            return NO_LINK
        mention, row = choices[0] if len(choices) == 1 else self._pick(choices)
        entity, ticker, head = self._entities[row], self._ticker(row, context), mention.head
        for other in choices if len(choices) > 1 else ():
            head = head or (other.row == row and other.mention.head)
            # "Google Maps" is an entity of its own, and news of the company that it names.
            if not ticker and other.mention.first == mention.first and other.row in self._index.neighbours(row):
                ticker = self._ticker(other.row, context)
        if not head and entity.type in PLACE_TYPES and _ends_in_name(text, setting):
            return NO_LINK  # "China's Zentara" is about Zentara
        return Link(entity.id, ticker, head, self.class_of(row) if head else "", entity.type, mention.key)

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

    def _choose(self, text: str, mention: Mention, slot: ScannedSlot, setting: Setting, context: Context) -> int | None:
        scores = evidence.scores(mention, mention.last - mention.first == slot.length, setting, context)
        best = self._best(scores, mention, setting, context) if scores else None
        if tracing.notes is not None:
            prominence = {row: self._index.prominence(row) for row in scores}
            tracing.notes.append(Weighing(text, mention, scores, prominence, best))
        return best

    def _best(self, scores: dict[int, float], mention: Mention, setting: Setting, context: Context) -> int | None:
        """Where the name alone leaves doubt, the rest of the document is added to `scores`."""
        if len(scores) == 1 and min(scores.values()) >= 0:
            return next(iter(scores))
        best = self._clear_winner(scores)
        doubtful = best is None or self._has_close_rival(best, scores)
        if doubtful and evidence.surroundings(mention, setting) > weights.LONGER_NAME:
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
        return weights.NAMED_NEARBY + weights.NAMED_PERSON * (self._entities[row].type == "person")

    def _support(self, row: int, score: float, key: str, context: Context) -> float:
        """Whether the document gives a longer name of the entity, or else names or lists one of its neighbours."""
        if context.mentions_any([name for name in self._index.long_names(row) if len(name) > len(key)]):
            return self._if_named(row)
        if score + weights.NEIGHBOUR_NEARBY < 0:
            return 0.0
        names, tickers = self._index.neighbour_names(row)
        nearby = not context.tickers.isdisjoint(tickers) or context.mentions_any(names - {key})
        return weights.NEIGHBOUR_NEARBY if nearby else 0.0

    def _clear_winner(self, scores: dict[int, float]) -> int | None:
        rows = [row for row, score in scores.items() if score >= 0]
        if len(rows) < 2:
            return rows[0] if rows else None
        (top, best), *others = sorted(((scores[row] + self._index.prominence(row), row) for row in rows), reverse=True)
        rivals = [
            row
            for score, row in others
            if score > top - (weights.LISTED_MARGIN if self._entities[row].tickers else weights.MARGIN)
        ]
        is_one = all(self._index.are_one_company(best, row) for row in rivals)
        return self._index.common_stock([best, *rivals]) if is_one else None


def _ends_in_name(text: str, setting: Setting) -> bool:
    last = TOKEN.findall(text)[-1]
    return last[0].isupper() and (setting.style == "sentence" or not commonness(last.lower()))
