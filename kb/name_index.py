"""From a name's key to the entities that it may mean."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgevent.kb.graph import Entity, Graph
from kgevent.kb.names import plain_words, ticker_key, without_endings, word_list, words_of
from kgevent.kb.vocabulary import GROUP_TYPES

# How much a match shows by itself. A link needs a total of 0 or more.
FULL = 3.0  # with its legal form: "Norvale Energy Group Inc"
NAME = 2.0  # "Norvale Energy Group"
SHORT = 1.5  # "Norvale Energy"
TRADE = 1.0  # "Norvale"
CODE = 0.25  # initials that are also the ticker, or a ticker that spells no word
HINT = -1.0  # opening words, initials or a surname: only context can confirm them

_NUMBERED = re.compile(r"\b(?:[JS]r|[IV]+)\.?$")


class Candidate(NamedTuple):
    row: int
    strength: float
    code: bool  # written in capitals, like US or NRV


class NameIndex:
    def __init__(self, graph: Graph) -> None:
        self.entities = graph.entities
        self.names: dict[str, list[Candidate]] = defaultdict(list)
        self.tickers: dict[str, list[int]] = defaultdict(list)
        self.ticker_keys: dict[int, tuple[str, ...]] = {}
        self._degrees = graph.degrees
        self._legal, self._function = word_list("legal"), word_list("function")
        self._vague = self._legal | word_list("vague")
        self._trade = self._vague | word_list("trade")
        for row, entity in enumerate(graph.entities):
            if entity.type in GROUP_TYPES:
                continue
            forms: dict[str, tuple[float, bool]] = {}
            for key, strength, code in self._forms(entity):
                if key and (key not in forms or strength > forms[key][0]):
                    forms[key] = strength, code
            for key, (strength, code) in forms.items():
                self.names[key].append(Candidate(row, strength, code))
            if entity.tickers:
                self.ticker_keys[row] = tuple(map(ticker_key, entity.tickers))
                for ticker in self.ticker_keys[row]:
                    self.tickers[ticker].append(row)

    def prominence(self, row: int) -> float:
        """Chooses among namesakes. It never turns an abstention into a link."""
        entity = self.entities[row]
        kind = 1.0 if entity.tickers else 0.75 if entity.type == "country" else 0.0
        return kind + 0.25 * math.log1p(self._degrees[row])

    def _forms(self, entity: Entity) -> Iterator[tuple[str, float, bool]]:
        names = [(name, plain_words(name)) for name in (entity.label, *entity.aliases) if name]
        is_company = bool(entity.tickers) or entity.type == "company"
        for number, (name, words) in enumerate(names):
            key, lesser = "".join(words), 0.2 * (number > 0)
            if len(key) <= 3 and number and not name.istitle() and not _abbreviates(key, names):
                yield key, HINT, True  # a code that says little: "CA" for Canada, "GSCO"
                continue
            core = without_endings(words, self._legal) if is_company else words
            code = len(core) == 1 and (len(core[0]) <= 2 or (len(core[0]) <= 4 and name.split()[0].isupper()))
            if len(core) < len(words):
                yield key, FULL - lesser, False
            yield "".join(core), NAME - lesser, code
            if "(" in name and is_company:
                yield "".join(words_of(name)), FULL - lesser, False
            if entity.tickers:
                yield from ((key, strength - lesser, code) for key, strength, code in self._short_forms(core, entity))
            elif is_company:
                yield "".join(without_endings(core, self._vague)), TRADE - lesser, code
        if entity.type == "person" and len(surname := words_of(_NUMBERED.sub("", entity.label))) > 1:
            yield surname[-1], HINT, False
        for ticker in entity.tickers:
            key = "".join(words_of(ticker))
            yield key, CODE if len(key) >= 3 else HINT, True

    def _short_forms(self, core: Sequence[str], entity: Entity) -> Iterator[tuple[str, float, bool]]:
        short, bare = without_endings(core, self._vague), without_endings(core, self._trade)
        for length in range(1, len(core)):
            if core[length - 1] not in self._function and core[length] != "s":
                key = "".join(core[:length])
                yield key, SHORT if length >= len(short) else TRADE if length >= len(bare) else HINT, len(key) <= 2
        if len(core) > 1:
            initials = "".join(word[:1] for word in core if word not in self._function)
            yield initials, CODE if initials.upper() in entity.tickers else HINT, True
            if len(core) >= 3 and core[1] == "and":  # P&G
                yield f"{core[0][:1]}and{core[2][:1]}", TRADE, True


def _abbreviates(code: str, names: list[tuple[str, list[str]]]) -> bool:
    """Whether a code is the initials, or the first word, of a longer name."""
    function = word_list("function")
    return any(
        len(words) > 1 and (words[0] == code or "".join(w[:1] for w in words if w not in function).startswith(code))
        for _, words in names
    )
