"""The names in a phrase, each with what stands beside it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from kgevent.kb.linker import weights
from kgevent.kb.linker.name_index import Candidate, NameIndex, places
from kgevent.kb.names import (
    FREQUENT,
    TOKEN,
    TRADES,
    UNCOMMON,
    VAGUE_ENDINGS,
    commonness,
    legal_words,
    token_key,
    word_list,
)
from kgevent.text import lexicon
from kgevent.tickers import ticker_key

MAX_WORDS = 10
NOTHING, WORD, CAPITAL_WORD, OTHER_NAME = range(4)  # what touches a mention: "trade gap", "Trade Gap", "Tom Gap"

_PIECES = re.compile(f"({TOKEN.pattern})")
_SYMBOL_SIGN = re.compile(r"\$[A-Za-z]|[:(]|\w\.[A-Z]")
_SYMBOL = re.compile(
    r"(?<!\w)\$(?P<tag>[A-Za-z]{1,6}(?:[.-][A-Za-z]{1,2})?)\b"
    r"|\b(?P<exchange>[A-Za-z]{3,9})(?: American| Arca| MKT)? ?: ?(?P<listed>[A-Za-z0-9]{1,6}(?:[.-][A-Za-z]{1,2})?)\b"
    r"|\b(?P<suffixed>(?P<stem>[A-Z0-9]{1,6}[a-c]?)\.(?P<market>[A-Z]{1,2}))\b(?!\.\w)"
    r"|\((?P<aside>[A-Z]{1,5})\)"
)
_US_MARKETS = ("O", "N", "OQ", "K", "US")  # Reuters and Bloomberg endings, which price files leave off
_NO_NAME, _POSSIBLE, _CERTAIN, _LISTED = range(4)
_Span = tuple[int, int, str, int]  # first, last, key, and one of the kinds above
_ADJECTIVE_USES = 5
_TOUCHING = (" ", "-", "", ". ")


@dataclass(slots=True)
class Mention:
    """Tokens `first` up to `last`, which is excluded."""

    first: int
    last: int
    candidates: list[Candidate]
    head: bool  # the phrase is about it, unlike "Nokia" in "Nokia's phone unit"
    key: str = ""
    words: int = 1
    case: str = "symbol"  # or lower, upper, capital; "sentence" where only the first of several words has a capital
    commonness: int = UNCOMMON
    familiar: bool = False  # an everyday word, or a name that many bear
    legal: bool = False  # it ends in a legal form
    marked: bool = False  # a possessive, "shares" or "retailer" is beside it
    unlike_company: bool = False  # "CEO Pearson", "the Amazon"
    follows_name: bool = False  # "Brazilian Senate"
    joins_name: bool = False  # the same, with no possessive between them
    numbered: bool = False  # "S&P 500"
    before: int = NOTHING
    after: int = NOTHING
    renamed: bool = False  # the capitals after it spell another company: "Apple Hospitality"


class ScannedSlot(NamedTuple):
    mentions: list[Mention]
    length: int
    business: bool  # it holds a word such as "profit"


class _Tokens(NamedTuple):
    texts: list[str]
    keys: list[str]
    gaps: list[str]  # what comes before each token


class Scanner:
    """`all_lower`: for text with no capitals, where any word may start a name."""

    def __init__(self, index: NameIndex, all_lower: bool) -> None:
        self._index, self._all_lower = index, all_lower
        self._starts_a_name = lru_cache(200_000)(index.starts_a_name)
        self._opens = lru_cache(200_000)(self._may_open)
        self._legal, self._function, self._business = legal_words(), word_list("function"), word_list("business")
        self._legal_endings = self._legal - {"the", "and", "as"}
        self._endings = self._legal_endings | VAGUE_ENDINGS
        self._company_words = self._endings | TRADES - {"s"}
        self._descriptors, self._titles = word_list("descriptor"), word_list("title")
        self._apart = self._function | self._business | self._descriptors  # never the rest of a name
        self._kind = index.timeline.cached(self._kind_of_match)

    def scan(self, text: str) -> ScannedSlot:
        """The matches in a phrase. They may overlap, but none lies inside the name of a listed company."""
        pieces = _PIECES.split(text)
        texts = pieces[1::2]
        keys, mentions = list(map(token_key, texts)), []
        if spans := self._spans(texts, keys):
            tokens = _Tokens(texts, keys, pieces[::2])
            mentions = [self._mention(tokens, *span[:3], spans) for span in spans]
        if ("$" in text or "." in text or ":" in text or "(" in text) and _SYMBOL_SIGN.search(text):
            mentions += self._symbols(text, len(texts))
        return ScannedSlot(mentions, len(texts), not self._business.isdisjoint(keys))

    def _spans(self, texts: list[str], keys: list[str]) -> list[_Span]:
        names, starts_a_name, length = self._index.names, self._starts_a_name, len(keys)
        spans: list[_Span] = []
        covered = 0
        for first in compress(range(length), map(self._opens, texts)):
            key, token, last, found = keys[first], texts[first], first + 1, len(spans)
            while True:
                if key in names and last > covered and (kind := self._kind((key, token, last - first))):
                    if kind == _LISTED:
                        covered = last
                        del spans[found:]
                    spans.append((first, last, key, kind))
                if last == length or last - first == MAX_WORDS or texts[last][0] == "$":
                    break
                if keys[last] == "s" and token.isupper() and texts[last].islower():  # "UMC's" is not "UMCS"
                    break
                key, last = key + keys[last], last + 1
                if not starts_a_name(key):
                    break
        return spans

    def _may_open(self, token: str) -> bool:
        key = token_key(token)
        if not key or not self._index.starts_a_name(key) or token[0] in "$'’&+":
            return False
        return self._all_lower or not token.islower() or key in self._index.concept_openings or not commonness(token)

    def _kind_of_match(self, match: tuple[str, str, int]) -> int:
        """Where the text has capitals, an everyday word is a name only with one, and a code only with all of them."""
        key, opening, words = match
        level, candidates = commonness(opening.lower()), self._index.candidates(key)
        if level and not self._all_lower and opening.islower():
            return _POSSIBLE if key in self._index.concepts else _NO_NAME
        if not candidates or (level and words == 1 and not opening.isupper() and all(one.code for one in candidates)):
            return _NO_NAME
        exact = (
            one
            for one in candidates
            if one.strength >= weights.NAME + weights.ALIAS and not one.concept and not one.code
        )
        entities = self._index.entities
        known = [entities[one.row] for one in exact if not one.obscure or entities[one.row].type == "place"]
        if words > 1 and any(entity.tickers for entity in known):
            return _LISTED
        if (
            words == 1
            and opening.isupper()
            and len(key) <= 4
            and candidates[0].strength >= weights.NAME + weights.ALIAS
        ):
            return _CERTAIN
        return _CERTAIN if known and (words > 1 or level < FREQUENT or known[0].type == "country") else _POSSIBLE

    def _mention(self, tokens: _Tokens, first: int, last: int, key: str, spans: list[_Span]) -> Mention:
        texts, keys, gaps = tokens
        end, length = last, len(keys)
        # Another name beside this one, as in "Swiss Norvale", is no sign of a longer name.
        named = [span for span in spans if span[3] >= _CERTAIN] if len(spans) > 1 else []
        words, case, level, familiar = _shape(tuple(texts[first:last]))
        endings = self._legal_endings if familiar and words == 1 else self._endings  # "Sun Bancorp" is not "Sun"
        while end < length and keys[end] in endings and (keys[end] in self._legal or texts[end][0].isupper()):
            end += 1
        before = after = NOTHING
        follows_name = any(span[1] == first - (keys[first - 1] == "s") for span in named)
        if first and gaps[first] in _TOUCHING and not follows_name:
            before = self._beside(tokens, first - 1)
        if end < length and gaps[end] in _TOUCHING and not any(span[0] == end for span in named):
            after = self._beside(tokens, end)
        preceding, following = keys[first - 1] if first else "", keys[end] if end < length else ""
        follows_place = preceding in places() and texts[first - 1][0].isupper()
        joined = following == "and" and texts[end] == "&" and not any(span[0] == end + 1 for span in named)
        spells_company = not self._company_words.isdisjoint(keys[end : end + 2])
        is_bare_word = familiar and end - first == 1 and not following
        return Mention(
            first=first,
            last=end,
            candidates=self._index.candidates(key),
            head=(not following or keys[end:] == ["s"]) and not any(map(self._starts_a_complement, keys[:first])),
            key=key,
            words=words,
            case=case,
            commonness=level,
            familiar=familiar,
            legal=end - first > 1 and keys[end - 1] in self._legal_endings,
            marked=following == "s" or preceding in self._descriptors or self._describes_company(key, following),
            unlike_company=preceding in self._titles or (preceding == "the" and is_bare_word),
            follows_name=follows_name,
            joins_name=(follows_name or follows_place) and preceding != "s" and gaps[first] in _TOUCHING,
            numbered=key in word_list("index_maker") and following.isdigit() and len(following) > 1,
            before=before,
            after=after,
            renamed=joined or (after >= CAPITAL_WORD and end == last and spells_company),
        )

    def _describes_company(self, key: str, following: str) -> bool:
        """As in "Gap sales". An adjective, as in "Total sales", needs more."""
        return following in self._business and (
            following in self._titles or lexicon.uses(key, "adjective") < _ADJECTIVE_USES
        )

    def _starts_a_complement(self, key: str) -> bool:
        return key in self._function and key not in ("s", "the")

    def _beside(self, tokens: _Tokens, place: int) -> int:
        text = tokens.texts[place]
        if text == "&":
            return OTHER_NAME
        if tokens.keys[place] in self._apart and (len(text) > 1 or text.islower()):
            return NOTHING
        if not text[0].isupper():
            return WORD
        word = text.lower()
        return CAPITAL_WORD if commonness(word) and len(word) > 1 else OTHER_NAME

    def _symbols(self, text: str, length: int) -> list[Mention]:
        """Cashtags, and exchange codes: $NRV, NYSE: NRV, NRV.N, (NRV)."""
        mentions = []
        for match in _SYMBOL.finditer(text):
            if match["exchange"] and match["exchange"].lower() not in word_list("exchange"):
                continue
            if match["market"] in _US_MARKETS and text.startswith(".", match.end()):  # "U.K."
                continue
            ticker = match["tag"] or match["listed"] or match["suffixed"] or match["aside"]
            rows = self._index.with_ticker(ticker_key(ticker))
            if not rows and match["market"] in _US_MARKETS:
                rows = self._index.with_ticker(re.sub("[a-c]$", lambda letter: f"-{letter[0].upper()}", match["stem"]))
            if rows and match["aside"]:  # brackets also hold acronyms, so the name before them must fit
                opening = {token_key(token)[:3] for token in TOKEN.findall(text[: match.start()])}
                rows = [row for row in rows if token_key(self._index.entities[row].label)[:3] in opening]
            if rows:
                first, last = (len(TOKEN.findall(text[:place])) for place in match.span())
                candidates = [self._index.candidate(row, weights.SYMBOL) for row in rows]
                mentions.append(Mention(first, last, candidates, last == length))
        return mentions


@lru_cache(maxsize=100_000)
def _shape(tokens: tuple[str, ...]) -> tuple[int, str, int, bool]:
    """A mention's `words`, `case`, `commonness` and `familiar`."""
    words = [token for token in tokens if token[0] not in "'’&"]
    level, surface = min(commonness(word.lower()) for word in words), "".join(words)
    if surface.islower() or surface.isupper():
        case = "lower" if surface.islower() else "upper"
    else:
        case = "sentence" if len(words) > 1 and surface[1:].islower() else "capital"
    return len(words), case, level, bool(level or (len(words) == 1 and lexicon.uses(surface.lower(), "name")))
