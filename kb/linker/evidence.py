"""What a mention's wording, and the rest of its document, add to the strength of a name."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kgevent.kb.linker.mentions import CAPITAL_WORD, OTHER_NAME, Mention
from kgevent.kb.linker.name_index import ALIAS, CODE, NAME
from kgevent.kb.names import FREQUENT, RARE, UNCOMMON, word_list
from kgevent.tickers import ticker_key

LISTED_BY_RECORD = 3.5
UNLISTED_BY_RECORD = -0.5
NAMED_NEARBY = 3.0
NAMED_PERSON = 2.0  # more: once "David Cameron" is named, "Cameron" is nobody else
NEIGHBOUR_NEARBY = 1.25
CUE = 1.5
LONGER_NAME = -2.5

_ABBREVIATIONS, _MARKETS = word_list("abbreviation"), word_list("market")
_NO_NAMES = _ABBREVIATIONS | word_list("business")
_NOT_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalnum())


class Setting(NamedTuple):
    """How far a slot's letter case can be trusted, and what its event suggests."""

    style: str  # sentence, title, upper or lower
    opens: bool  # the slot starts a sentence, where any word has a capital
    fits_company: bool
    transitive: bool  # the slot is an actor, and there is an object


class Context:
    """What one document offers. `consulted` notes any use of its text or date."""

    __slots__ = ("_letters", "_published", "_texts", "consulted", "tickers")

    def __init__(self, texts: Sequence[str], tickers: Sequence[str], published: str | None) -> None:
        self._texts, self._published, self._letters = texts, published, ""
        self.tickers = frozenset(map(ticker_key, tickers))
        self.consulted = False

    def falls_in(self, start: str, end: str) -> bool:
        self.consulted = True
        return not self._published or start <= self._published[:10] <= end

    def mentions_any(self, keys: Collection[str]) -> bool:
        if not keys:
            return False
        self.consulted = True
        if not self._letters:
            text = unicodedata.normalize("NFKD", " ".join(self._texts)).replace("&", "and")
            self._letters = text.encode("ascii", "ignore").lower().translate(None, _NOT_LETTERS).decode()
        return any(map(self._letters.__contains__, keys))


def style_of(action: str, text: str) -> str:
    """The action shows whether capitals mean anything: it has them only in Title Case and in all capitals."""
    if action and not action.islower():
        return "upper" if action.isupper() else "title"
    return "lower" if text.islower() else "sentence"


def opens_sentence(text: str, span: Sequence[int] | None, by_role: bool) -> bool:
    if not text or not span:
        return by_role
    start = span[0]
    return not (start >= 2 and text[start - 2].islower() and text[start - 1] == " ")


def scores(mention: Mention, whole: bool, setting: Setting, context: Context) -> dict[int, float]:
    """Row -> evidence, for the candidates that the rest of the document could still confirm.

    `whole`: the mention fills its slot.
    """
    as_name, found = _as_name(mention, whole, setting), {}
    one_word, tickers = mention.words == 1, context.tickers
    for row, score, code, concept, obscure, ticker_keys, period in mention.candidates:
        if concept:
            if not mention.head or mention.before:
                continue
            score = 0.5 if mention.case in ("lower", "sentence") else 0.0
        elif code:
            known_otherwise = mention.familiar and not mention.commonness
            if score <= CODE and (known_otherwise or not (whole or mention.marked)):
                score -= 0.5  # "USB connections", "CIA director"
            score += _as_code(mention, as_name, setting) - 2.0 * (obscure and mention.case != "upper")
        else:
            shared = mention.familiar if ticker_keys else mention.commonness
            if one_word and score < NAME + ALIAS and (shared or mention.before >= CAPITAL_WORD):
                score -= 1.1  # "Hudson" and "Tony Hayward" are seldom short for a company
            if obscure and mention.commonness and mention.follows_name:
                score += LONGER_NAME
            score += as_name
            if one_word and obscure and mention.commonness and not (mention.head and setting.style == "sentence"):
                score -= 0.75 * mention.commonness
        if mention.key in _MARKETS and (ticker_keys or obscure) and not mention.legal:
            score += LONGER_NAME
        if ticker_keys:
            score += LONGER_NAME * mention.unlike_company
            if tickers:
                score += UNLISTED_BY_RECORD if tickers.isdisjoint(ticker_keys) else LISTED_BY_RECORD
        if score >= -NAMED_NEARBY and (not period or context.falls_in(*period)):
            found[row] = score
    return found


def _as_name(mention: Mention, whole: bool, setting: Setting) -> float:
    """The evidence that these words are a name, and all of it."""
    if mention.case == "symbol":
        return 0.0
    score = surroundings(mention, setting) + (2.0 if mention.legal else 0.0)
    if mention.key in _NO_NAMES or mention.key.isdigit():
        return score - 4.0
    if mention.commonness == UNCOMMON:
        return score - 0.5 * (mention.case == "lower" and setting.style != "lower")
    if mention.words > 1:
        return score - (1.25 if mention.case in ("lower", "sentence") else 0.25)
    if mention.case == "lower" and setting.style != "lower":
        return score - 7.0
    if setting.style == "sentence" and (mention.first > 0 or not setting.opens):
        return score - 0.5 * mention.commonness  # a capital in mid-sentence marks a name
    score -= 2.75 if mention.commonness == FREQUENT else 1.25
    if mention.before and not mention.legal:
        return score - 3.0 * (mention.commonness == FREQUENT) - 1.0
    if mention.marked or (whole and (setting.fits_company or (setting.transitive and mention.commonness == RARE))):
        return score + CUE
    return score if mention.head else score - 1.0


def _as_code(mention: Mention, as_name: float, setting: Setting) -> float:
    """The evidence that these letters are a code. "ALL" and "US" are codes only in capitals that stand out."""
    if mention.case == "upper" and setting.style != "upper" and mention.key not in _ABBREVIATIONS:
        return surroundings(mention, setting) - 2.5 * (mention.words > 1)
    if setting.style == "upper" and mention.commonness == UNCOMMON:
        return as_name
    return as_name - (1.0 if setting.style == "lower" or mention.legal else 2.0)


def surroundings(mention: Mention, setting: Setting) -> float:
    """Capitals beside a name may make it part of another: "Tom Oracle", "Oracle Mining"."""
    least = CAPITAL_WORD if setting.style == "sentence" else OTHER_NAME
    score = 0.0
    is_second = setting.opens and mention.first == 1  # the capital in "Ailing Norvale" shows nothing
    stands_alone = mention.words > 1 or mention.marked or not mention.familiar
    if mention.before >= (OTHER_NAME if is_second and stands_alone else least):
        score += (LONGER_NAME - 2.0 * mention.legal) if mention.familiar else -1.25
    if mention.renamed:
        score += LONGER_NAME
    elif mention.after >= least and not mention.legal:
        score -= 0.5 if mention.words > 1 else 2.0 if mention.familiar and mention.after == OTHER_NAME else 1.1
    return score
