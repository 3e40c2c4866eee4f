"""From a name's key to the entities that it may mean."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgevent.kb.graph import Entity, Graph
from kgevent.kb.names import plain_words, ticker_key, without_endings, word_list, words_of
from kgevent.kb.vocabulary import GROUP_TYPES, PLACE_TYPES
from kgevent.text import lexicon

# How much a match shows by itself. A link needs a total of 0 or more.
FULL = 3.0  # with its legal form: "Norvale Energy Group Inc"
NAME = 2.0  # "Norvale Energy Group"
SHORT = 1.5  # "Norvale Energy"
TRADE = 1.0  # "Norvale"
CODE = 0.25  # a ticker of three letters or more, or initials that are also the ticker
HINT = -1.0  # opening words, initials or a surname: only context can confirm them
ALIAS = -0.2  # added where the form comes from an alias, not from the label

_KIND_PRIOR = {"country": 0.75, "place": 0.4}
_WELL_KNOWN = 3  # facts about a person, from which a surname alone is enough
_NUMBERED = re.compile(r"\b(?:[JS]r|[IV]+)\.?$")
_NATIONAL = re.compile(r"^(?:United States|U\.?S\.?) (?:Department of (?:the )?)?(.+)|^(.+) of the United States$")
_PLACE_CLASS = re.compile(r"(?:^|_)(?:city|town|capital|state|province|country|port|island|region|area|continent)\.n")

Form = tuple[str, float, bool]


class Candidate(NamedTuple):
    row: int
    strength: float
    code: bool  # written in capitals, like US or NRV


class NameIndex:
    def __init__(self, graph: Graph) -> None:
        self.entities = graph.entities
        self.tickers: dict[str, list[int]] = defaultdict(list)
        self.ticker_keys: dict[int, tuple[str, ...]] = {}
        self.names: dict[str, list[tuple[int, float, bool]]] = defaultdict(list)
        self._candidates: dict[str, list[Candidate]] = {}
        self._degrees = graph.degrees.tolist()
        self._legal, self._function = word_list("legal"), word_list("function")
        self._vague = self._legal | word_list("vague")
        self._trade = self._vague | word_list("trade")
        for row, entity in enumerate(graph.entities):
            if entity.type not in GROUP_TYPES:
                for key, strength, code in self._forms(row, entity):
                    self.names[key].append((row, strength, code))
            if entity.tickers:
                self.ticker_keys[row] = tuple(map(ticker_key, entity.tickers))
                for ticker in self.ticker_keys[row]:
                    self.tickers[ticker].append(row)

    def candidates(self, key: str) -> list[Candidate]:
        """For a key in `names`: each entity once, by its strongest form."""
        if key not in self._candidates:
            best = {form[0]: Candidate(*form) for form in sorted(self.names[key], key=lambda form: form[1])}
            found = list(best.values())
            if self._is_place(key, found):  # "Texas" is not short for Texas Instruments
                found = [one if one.strength >= NAME + ALIAS else one._replace(strength=HINT - 1) for one in found]
            self._candidates[key] = found
        return self._candidates[key]

    def prominence(self, row: int) -> float:
        """Chooses among namesakes. It never turns an abstention into a link."""
        entity = self.entities[row]
        kind = 1.0 if entity.tickers else _KIND_PRIOR.get(entity.type, 0.0)
        return kind + 0.25 * math.log1p(self._degrees[row] + len(entity.aliases))

    def _is_place(self, key: str, found: list[Candidate]) -> bool:
        if any(one.strength >= NAME + ALIAS and self.entities[one.row].type in PLACE_TYPES for one in found):
            return True
        return any(map(_PLACE_CLASS.search, lexicon.named_instances().get(key.title(), ())[:2]))

    def _forms(self, row: int, entity: Entity) -> Iterator[Form]:
        names = [(name, plain_words(name)) for name in (entity.label, *entity.aliases) if name]
        is_company = bool(entity.tickers) or entity.type == "company"
        lesser = 0.0
        for name, words in names:
            key = "".join(words)
            if lesser and len(key) <= 3 and not name.istitle() and not self._abbreviates(key, names):
                yield key, HINT, True  # a code that says little: "CA" for Canada
                continue
            core = without_endings(words, self._legal) if is_company else words
            code = len(core) == 1 and (len(core[0]) <= 2 or (len(core[0]) <= 4 and name.split()[0].isupper()))
            yield "".join(core), NAME + lesser, code
            if len(core) < len(words):
                yield key, FULL + lesser, False
            if entity.tickers:
                yield from self._short_forms(core, entity, lesser)
            elif is_company and core and core[-1] in self._vague:
                yield "".join(without_endings(core, self._vague)), TRADE + lesser, code
            if is_company and "(" in name:
                yield "".join(words_of(name)), FULL + lesser, False
            lesser = ALIAS
        if entity.type == "person":
            if len(words := words_of(_NUMBERED.sub("", entity.label))) > 1:
                yield words[-1], CODE if self._degrees[row] >= _WELL_KNOWN else HINT, False
        elif not entity.tickers and (body := _NATIONAL.match(entity.label)):  # wires say "Congress" and "U.S. Treasury"
            key = "".join(words_of(body[1] or body[2]))
            if entity.type != "place":
                yield from ((key, NAME + ALIAS, False), (f"us{key}", NAME + ALIAS, False))
        for ticker in entity.tickers:
            key = "".join(words_of(ticker))
            yield key, CODE if len(key) >= 3 else HINT, True

    def _short_forms(self, core: Sequence[str], entity: Entity, lesser: float) -> Iterator[Form]:
        if len(core) < 2:
            return
        short, bare, key = len(without_endings(core, self._vague)), len(without_endings(core, self._trade)), ""
        for length, word in enumerate(core[:-1], 1):
            key += word
            if (word not in self._function or word == "s") and core[length] != "s":
                yield key, lesser + (SHORT if length >= short else TRADE if length >= bare else HINT), len(key) <= 2
        initials = self._initials(core)
        yield initials, CODE if initials.upper() in entity.tickers else HINT, True
        if len(core) >= 3 and core[1] == "and":  # P&G
            yield f"{core[0][:1]}and{core[2][:1]}", TRADE, True

    def _initials(self, words: Sequence[str]) -> str:
        return "".join([word[:1] for word in words if word not in self._function])

    def _abbreviates(self, code: str, names: list[tuple[str, list[str]]]) -> bool:
        """Whether a code is the initials, or the first word, of a longer name."""
        return any(
            len(words) > 1 and (words[0] == code or self._initials(words).startswith(code)) for _, words in names
        )
