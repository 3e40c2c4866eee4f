"""The names in a phrase, each with what the phrase alone says for and against it."""

import re
from functools import lru_cache
from typing import NamedTuple

from kgevent.kb.name_index import SHORT, Candidate, NameIndex
from kgevent.kb.names import TOKEN, ticker_key, token_key, word_list
from kgevent.text import lexicon

MAX_WORDS = 10
FREQUENT_USES = 10  # "gap" and "target" are above it; "apple" and "oracle" are below
UNCOMMON, RARE, FREQUENT = range(3)

_SYMBOL = re.compile(
    r"(?<!\w)\$(?P<tag>[A-Za-z]{1,6}(?:[.-][A-Za-z]{1,2})?)\b"
    r"|\b(?P<exchange>[A-Za-z]{3,9})(?: American| Arca| MKT)? ?: ?(?P<listed>[A-Za-z0-9]{1,6}(?:[.-][A-Za-z]{1,2})?)\b"
    r"|\b(?P<suffixed>(?P<stem>[A-Z0-9]{1,6}[a-c]?)\.(?P<market>[A-Z]{1,2}))\b(?!\.\w)"
    r"|\((?P<aside>[A-Z]{1,5})\)"
)
_US_MARKETS = ("O", "N", "OQ", "K", "US")  # Reuters and Bloomberg endings, which price files leave off
_SYMBOL_STRENGTH = 6.0


class Mention(NamedTuple):
    """Tokens `first` up to `last`, which is excluded."""

    first: int
    last: int
    candidates: list[Candidate]
    commonness: int = UNCOMMON
    case: str = "symbol"  # or lower, upper, capital; "sentence" where only the first of several words has a capital
    bonus: float = 0.0  # for a legal form, or against an everyday abbreviation
    words: int = 1
    marked: bool = False  # a possessive or a business word is beside it
    crowded_before: bool = False  # capitals beside it, which may belong to a longer name
    crowded_after: bool = False
    renamed: bool = False  # those capitals spell another company: "Apple Hospitality"
    modified: bool = False  # another word comes right before it
    head: bool = True  # the phrase is about it, unlike "Nokia" in "Nokia's phone unit"


class Phrase(NamedTuple):
    mentions: list[Mention]
    length: int
    business: bool  # it holds a word such as "profit"


@lru_cache(maxsize=200_000)
def commonness(word: str) -> int:
    """How likely a word is to be meant in its everyday sense."""
    if word in word_list("function") or word.isdigit():
        return FREQUENT
    if not lexicon.is_common_word(word):
        return UNCOMMON
    forms = (
        (lexicon.noun_lemma(word), "noun"),
        (lexicon.verb_lemma(word), "verb"),
        (word, "adjective"),
        (word, "adverb"),
    )
    return FREQUENT if sum(lexicon.uses(*form) for form in forms) >= FREQUENT_USES else RARE


class Scanner:
    def __init__(self, index: NameIndex) -> None:
        self.index = index
        self._legal, self._function, self._business = word_list("legal"), word_list("function"), word_list("business")
        self._descriptors = word_list("descriptor")
        self._endings = (self._legal | word_list("vague")) - {"the", "and", "as"}
        self._company_words = self._endings | word_list("trade") - {"s"}

    def scan(self, text: str) -> Phrase:
        """Every match, overlapping ones too."""
        tokens = TOKEN.findall(text)
        keys, names, mentions = list(map(token_key, tokens)), self.index.names, []
        for first, token in enumerate(tokens):
            if token[0] in "$'’&":
                continue
            key = ""
            for last, word in enumerate(keys[first : first + MAX_WORDS], first + 1):
                key += word
                if key in names and key and key not in self._legal:
                    mentions.append(self._mention(tokens, keys, first, last, key))
        if "$" in text or ":" in text or "." in text or "(" in text:
            mentions += self._symbols(text, len(tokens))
        return Phrase(mentions, len(tokens), not self._business.isdisjoint(keys))

    def _mention(self, tokens: list[str], keys: list[str], first: int, last: int, key: str) -> Mention:
        words = [word for word in tokens[first:last] if word[0] not in "'’&"]
        levels = [commonness(word.lower()) for word in words]
        level = min(levels) if len(words) == 1 or UNCOMMON in levels else RARE
        surface, end = "".join(words), last
        if surface.islower():
            case = "lower"
        elif surface.isupper():
            case = "upper"
        else:
            case = "sentence" if len(words) > 1 and surface[1:].islower() else "capital"
        while end < len(keys) and keys[end] in self._endings:
            end += 1
        bonus = -4.0 if key in word_list("abbreviation") or surface.isdigit() else 0.0
        if len(words) > 1 and (keys[last - 1] in self._function - {"s"} or keys[first] in self._function):
            bonus -= 2.5 * (case in ("lower", "sentence"))  # two words that happen to spell a name: "in tel"
        if end > last and keys[end - 1] in self._legal:
            bonus += 2.0
        elif len(words) > 1 and keys[last - 1] in self._legal:
            bonus += 0.5
        before = keys[first - 1] if first else ""
        after = keys[end] if end < len(keys) else ""
        modified = bool(before) and before not in self._function and before not in self._descriptors
        crowded_after = bool(after) and tokens[end][0].isupper() and after not in self._business | self._function
        return Mention(
            first,
            end,
            self.index.candidates(key),
            level,
            case,
            bonus,
            len(words),
            marked=after == "s" or after in self._business or before in self._descriptors,
            crowded_before=modified and tokens[first - 1][0].isupper() and not self._is_name(before),
            crowded_after=crowded_after,
            renamed=crowded_after and end == last and not self._company_words.isdisjoint(keys[end : end + 2]),
            modified=modified,
            head=(not after or keys[end:] == ["s"]) and self._function.isdisjoint(set(keys[:first]) - {"s", "the"}),
        )

    def _is_name(self, key: str) -> bool:
        """A name by itself, as in "Swiss Norvale", is no sign of a longer one."""
        return key in self.index.names and any(one.strength >= SHORT for one in self.index.candidates(key))

    def _symbols(self, text: str, length: int) -> list[Mention]:
        """Cashtags, and exchange codes: $NRV, NYSE: NRV, NRV.N, (NRV)."""
        mentions = []
        for match in _SYMBOL.finditer(text):
            if match["exchange"] and match["exchange"].lower() not in word_list("exchange"):
                continue
            ticker = match["tag"] or match["listed"] or match["suffixed"] or match["aside"]
            rows = self.index.tickers.get(ticker_key(ticker))
            if not rows and match["market"] in _US_MARKETS and not text.startswith(".", match.end()):
                rows = self.index.tickers.get(re.sub("[a-c]$", lambda letter: f"-{letter[0].upper()}", match["stem"]))
            if rows and match["aside"]:  # brackets also hold acronyms, so the name before them must fit
                opening = {token_key(token)[:3] for token in TOKEN.findall(text[: match.start()])}
                rows = [row for row in rows if token_key(self.index.entities[row].label)[:3] in opening]
            if rows:
                first, last = (len(TOKEN.findall(text[:place])) for place in match.span())
                candidates = [Candidate(row, _SYMBOL_STRENGTH, False) for row in rows]
                mentions.append(Mention(first, last, candidates, head=last == length))
        return mentions
