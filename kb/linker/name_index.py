"""From a name's key to the entities that it may mean."""

import math
import re
import string
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from kgevent.kb.graph import MAX_NEIGHBOURS, Entity, Graph
from kgevent.kb.linker import weights
from kgevent.kb.linker.abbreviations import common_stock_first
from kgevent.kb.linker.timeline import Timeline
from kgevent.kb.names import (
    FREQUENT,
    TRADES,
    VAGUE_ENDINGS,
    commonness,
    core_key,
    legal_words,
    plain_words,
    without_endings,
    word_list,
    words_of,
)
from kgevent.kb.vocabulary import GROUP_TYPES, PLACE_TYPES
from kgevent.text import lexicon
from kgevent.tickers import ticker_key

_WELL_KNOWN = 3  # facts about a person, from which a surname alone is enough
_PROMINENT = 20  # facts
_LONG_NAME = 6  # letters; a shorter key turns up inside other words
_NUMBERED = re.compile(r"\b(?:[JS]r|[IV]+)\.?$")
_NATIONAL = re.compile(r"^(?:United States|U\.?S\.?) (?:Department of (?:the )?)?(.+)|^(.+) of the United States$")
_PLACE_CLASS = re.compile(r"(?:\b|_)(city|town|capital|state|province|country|port|island|region|area|continent)\.n")

Form = tuple[str, float, bool]  # key, strength, code


@dataclass(slots=True)
class Candidate:
    row: int
    strength: float
    code: bool  # written in capitals, like US or NRV
    concept: bool  # no proper name: "interest rate"
    obscure: bool  # not listed, no country, and in few facts
    ticker_keys: tuple[str, ...]
    period: tuple[str, str] | None  # first and last day, if it has either
    has_article: bool  # its name is "The" and one word


class NameIndex:
    """Its answers are for the day to which its `timeline` has been moved."""

    def __init__(self, graph: Graph) -> None:
        self.entities, self.timeline = graph.entities, Timeline(graph)
        self._legal, self._function = legal_words(), word_list("function")
        self._vague = self._legal | VAGUE_ENDINGS
        self._trade = self._vague | TRADES
        self._tickers: dict[str, list[int]] = defaultdict(list)
        self.concepts: set[str] = set()
        self.concept_openings: set[str] = set()
        self._concept_rows: set[int] = set()
        self.names: dict[str, list[tuple[int, float, bool]]] = defaultdict(list)
        for row, entity in enumerate(graph.entities):
            self._add(row, entity)
        for key in ("", *string.ascii_lowercase, *self._legal):
            self.names.pop(key, None)
        self._sorted = sorted(self.names)
        self.long_names = lru_cache(None)(self._long_names)
        cached = self.timeline.cached
        self.candidates, self.prominence = cached(self._candidates), cached(self._prominence)
        self.neighbours = cached(self._neighbours)
        self.neighbour_names = cached(self._neighbour_names)
        self._degree = cached(self._count_facts)

    def _neighbours(self, row: int) -> frozenset[int]:
        return frozenset(self.timeline.other_ends(row)) - {row}

    def _count_facts(self, row: int) -> int:
        return len(self.timeline.other_ends(row))

    def with_ticker(self, key: str) -> list[int]:
        return list(filter(self.timeline.has_started, self._tickers.get(key, ())))

    def starts_a_name(self, letters: str) -> bool:
        place = bisect_left(self._sorted, letters)
        return place < len(self._sorted) and self._sorted[place].startswith(letters)

    def candidate(self, row: int, strength: float, code: bool = False) -> Candidate:
        entity = self.entities[row]
        keys = tuple(map(ticker_key, entity.tickers))
        obscure = not keys and entity.type != "country" and self._degree(row) < _PROMINENT
        period = (entity.start or "", entity.end or "9") if entity.start or entity.end else None
        has_article = entity.label[:4].lower() == "the " and core_key(entity.label) == plain_words(entity.label)[0]
        return Candidate(row, strength, code, row in self._concept_rows, obscure, keys, period, has_article)

    def _add(self, row: int, entity: Entity) -> None:
        if entity.type in GROUP_TYPES:
            return
        if entity.label.islower() and not entity.tickers and commonness(entity.label.split()[-1]):
            # One everyday word is too vague a link, unless it is the label in a plain vocabulary.
            names = [
                name
                for name in (entity.label, *entity.aliases)
                if (" " in name and "(" not in name) or (name == entity.label and not entity.type)
            ]
            forms = [("".join(plain_words(name)), weights.NAME, False) for name in names]
            self._concept_rows.add(row)
            self.concept_openings.update(word for name in names for word in plain_words(name)[:1])
            self.concepts.update(key for key, _, _ in forms)
        else:
            forms = list(self._forms(row, entity))
        for key, strength, code in forms:
            self.names[key].append((row, strength, code))
        for ticker in entity.tickers:
            self._tickers[ticker_key(ticker)].append(row)

    def _candidates(self, key: str) -> list[Candidate]:
        """For a key in `names`: each entity once, by its strongest form, strongest first."""
        forms = [
            (row, weights.CODE if strength == weights.SURNAME and self._degree(row) >= _WELL_KNOWN else strength, code)
            for row, strength, code in self.names[key]
            if self.timeline.has_started(row)
        ]
        forms = list({form[0]: form for form in sorted(forms, key=lambda form: form[1])}.values())
        exact = [form for form in forms if form[1] >= weights.NAME + weights.ALIAS]
        kinds = {self.entities[row].type for row, _, _ in exact}
        kinds.add(places().get(key, ""))
        if "country" in kinds:  # "China" is not short for China Mobile
            forms = exact
        elif "place" in kinds or key in self._trade:
            forms = [form if form in exact else (form[0], weights.HINT, form[2]) for form in forms]
        elif len(key) > 3 and not commonness(key) and not lexicon.uses(key, "name"):
            enough = (weights.OPENING, weights.SURNAME) if len(forms) == 1 else (weights.OPENING,)
            forms = [(row, weights.CODE if strength in enough else strength, code) for row, strength, code in forms]
        return sorted((self.candidate(*form) for form in forms), key=lambda one: -one.strength)

    def are_one_company(self, first: int, second: int) -> bool:
        """Duplicates, share classes (like names and like tickers), and former names (one is the other's alias)."""
        one, other = self.entities[first], self.entities[second]
        if not one.type == other.type == "company":
            return False
        if core_key(one.label) == core_key(other.label):
            shorter, longer = sorted((entity.tickers[0] if entity.tickers else "" for entity in (one, other)), key=len)
            if longer.startswith(shorter[:3]) or self._are_securities(one, other):
                return True
        return any(
            _whole_names(a.aliases) & _whole_names([b.label, *b.aliases]) for a, b in ((one, other), (other, one))
        )

    def _are_securities(self, one: Entity, other: Entity) -> bool:
        """A list of tickers gives a company's notes and preferred shares the very name of its common stock."""
        is_same_name = plain_words(one.label) == plain_words(other.label) and one.label[:12] == other.label[:12]
        initials = {
            entity.tickers[0][0] if entity.id.startswith("TICKER:") and entity.tickers else ""
            for entity in (one, other)
        }
        return is_same_name and len(initials) == 1 and "" not in initials

    def common_stock(self, rows: Sequence[int]) -> int:
        """Of one company's entities, the first; or else its common stock, where they differ only in their tickers."""
        first = self.entities[rows[0]]
        by_ticker = {
            ticker_key(self.entities[row].tickers[0]): row
            for row in rows
            if first.tickers and self.entities[row].tickers and self._are_securities(first, self.entities[row])
        }
        ranked = common_stock_first(tuple(plain_words(first.label)), list(by_ticker))
        return by_ticker[ranked[0]] if ranked else rows[0]

    def _prominence(self, row: int) -> float:
        """Chooses among namesakes. It never turns an abstention into a link."""
        entity = self.entities[row]
        kind = weights.KIND.get(entity.type, 0.0)
        if entity.tickers:
            kind = weights.LISTED + weights.TICKER_LETTER * len(entity.tickers[0])
        return kind + weights.LOG_FACTS * math.log1p(self._degree(row) + len(entity.aliases))

    def _long_names(self, row: int) -> tuple[str, ...]:
        """The keys that name an entity beyond doubt wherever they stand."""
        entity, keys = self.entities[row], set()
        for words in map(plain_words, (entity.label, *entity.aliases)):
            for form in (words, without_endings(words, self._vague)):
                if len(form) > 1 or not all(map(commonness, form)):
                    keys.add("".join(form))
        return tuple(key for key in keys if len(key) >= _LONG_NAME)

    def _neighbour_names(self, row: int) -> tuple[frozenset[str], frozenset[str]]:
        """The long names and the tickers of an entity's neighbours. Sharing a country or a class shows nothing."""
        telling = [
            near
            for near in self.neighbours(row)
            if self.entities[near].type not in PLACE_TYPES | GROUP_TYPES | {"index"}
        ]
        telling = [near for near in telling if self._degree(near) < 20 * MAX_NEIGHBOURS]
        telling = sorted(telling, key=lambda near: (-self._degree(near), near))[:MAX_NEIGHBOURS]
        tickers = frozenset(ticker_key(ticker) for near in telling for ticker in self.entities[near].tickers)
        return frozenset(name for near in telling for name in self.long_names(near)), tickers

    def _forms(self, row: int, entity: Entity) -> Iterator[Form]:
        names = [(name, words) for name in (entity.label, *entity.aliases) if (words := plain_words(name))]
        is_company = bool(entity.tickers) or entity.type in ("company", "organization", "")
        lesser = 0.0
        for name, words in names:
            key = "".join(words)
            if lesser and len(key) <= 3 and not name.istitle() and not self._abbreviates(key, names):
                yield key, weights.HINT, True  # a code that says little: "CA" for Canada
                continue
            core = without_endings(words, self._legal) if is_company else words
            code = len(core) == 1 and (len(core[0]) <= 2 or (len(core[0]) <= 4 and name.split()[0].isupper()))
            if len(core) < len(words):
                yield key, weights.FULL + lesser, False
            # An alias such as "John Company" is no reason to link "John".
            yield (
                "".join(core),
                (weights.TRADE if lesser and len(core) < len(words) and not entity.tickers else weights.NAME) + lesser,
                code,
            )
            if entity.tickers and len(core) > 1:
                yield from self._short_forms(words, core, entity, lesser)
            elif entity.type == "company" and core[-1] in self._vague:
                yield "".join(without_endings(core, self._vague)), weights.TRADE + lesser, code
            if entity.tickers and name.isupper() and (turned := self._surname_last(core)):
                yield turned, weights.NAME + weights.ALIAS, False
            if entity.tickers and " - " in name:  # "Petroleo Brasileiro S.A. - Petrobras"
                yield from ((core_key(part), weights.TRADE + lesser, False) for part in name.split(" - "))
            if is_company and "(" in name:
                yield "".join(words_of(name)), weights.FULL + lesser, False
            lesser = weights.ALIAS
        if entity.type == "person":
            if len(words := words_of(_NUMBERED.sub("", entity.label))) > 1:
                yield words[-1], weights.SURNAME, False
        elif not entity.tickers and entity.type != "place" and (body := _NATIONAL.match(entity.label)):
            key = "".join(words_of(body[1] or body[2]))  # wires say "Congress" and "U.S. Treasury"
            yield from ((key, weights.NAME + weights.ALIAS, False), (f"us{key}", weights.NAME + weights.ALIAS, False))
        for ticker in entity.tickers:
            key = "".join(words_of(ticker))
            yield key, weights.CODE if len(key) >= 3 else weights.HINT, True

    def _surname_last(self, core: Sequence[str]) -> str:
        """Filings put the surname first: "SCHWAB CHARLES CORP", "PENNEY J C CO"."""
        is_given = all(len(word) == 1 or not (commonness(word) == FREQUENT or word in self._trade) for word in core[1:])
        return "".join([*core[1:], core[0]]) if 1 < len(core) <= 3 and is_given else ""

    def _short_forms(self, words: Sequence[str], core: Sequence[str], entity: Entity, lesser: float) -> Iterator[Form]:
        short, bare, key = len(without_endings(core, self._vague)), len(without_endings(core, self._trade)), ""
        for length, word in enumerate(core[:-1], 1):
            key += word
            if (word not in self._function or word == "s") and core[length] != "s":
                # "US Auto" is more often the country's cars than US Auto Parts Network.
                if 1 < length < bare and core[0] in places() and all(map(commonness, core[1:length])):
                    yield key, weights.HINT, False
                elif (len(key) <= 2 and key.upper() not in entity.tickers) or (length < bare and length == 1):
                    yield key, weights.OPENING, len(key) <= 3
                else:
                    yield (
                        key,
                        lesser
                        + (weights.SHORT if length >= short else weights.TRADE if length >= bare else weights.PART),
                        len(key) <= 3,
                    )
        for initials in {self._initials(core), self._initials(words[: len(core) + 1])}:
            if initials.upper() in entity.tickers:
                yield initials, weights.PART if len(initials) > 2 else weights.CODE, True
            else:
                yield initials, weights.CODE if len(initials) > 3 else weights.HINT, True
        if len(core) >= 3 and core[1] == "and":  # P&G
            yield f"{core[0][:1]}and{core[2][:1]}", weights.TRADE, True

    def _initials(self, words: Sequence[str]) -> str:
        return "".join([word[:1] for word in words if word not in self._function])

    def _abbreviates(self, code: str, names: list[tuple[str, list[str]]]) -> bool:
        """Whether a code is the initials, or the first word, of a longer name."""
        return any(
            len(words) > 1 and (words[0] == code or self._initials(words).startswith(code)) for _, words in names
        )


def _whole_names(names: Sequence[str]) -> set[tuple[str, ...]]:
    return {tuple(words) for words in map(plain_words, names) if len(words) > 1}


@cache
def places() -> dict[str, str]:
    """Key -> "country" or "place", for the places that WordNet knows and a company list does not."""
    return dict.fromkeys(word_list("region"), "place") | {
        name.lower().replace(" ", ""): "country" if match[1] == "country" else "place"
        for name, classes in lexicon.named_instances().items()
        if (match := _PLACE_CLASS.search(" ".join(classes[:2])))
    }
