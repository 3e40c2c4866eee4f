"""What a mention's wording, and the rest of its document, add to the strength of a name."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kgevent.kb.linker import weights
from kgevent.kb.linker.mentions import CAPITAL_WORD, OTHER_NAME, Mention
from kgevent.kb.linker.name_index import Candidate
from kgevent.kb.names import FREQUENT, RARE, UNCOMMON, word_list
from kgevent.tickers import ticker_key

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

    __slots__ = ("_letters", "_texts", "consulted", "day", "tickers")

    def __init__(self, texts: Sequence[str], tickers: Sequence[str], published: str | None) -> None:
        self._texts, self.day, self._letters = texts, published and published[:10], ""
        self.tickers = frozenset(map(ticker_key, tickers))
        self.consulted = False

    def falls_in(self, start: str, end: str) -> bool:
        self.consulted = True
        return not self.day or start <= self.day <= end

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
    for candidate in mention.candidates:
        if candidate.concept:
            if not mention.head or mention.before:
                continue
            score = weights.LOWER_CASE_CONCEPT * (mention.case in ("lower", "sentence"))
        elif candidate.code:
            score = _of_code(candidate, mention, whole, as_name, setting)
        else:
            score = _of_name(candidate, mention, as_name, setting)
        is_market = mention.numbered or mention.key in _MARKETS
        if is_market and (candidate.ticker_keys or candidate.obscure) and not mention.legal:
            score += weights.NAME_OF_A_MARKET
        if candidate.ticker_keys:
            score += weights.UNLIKE_A_COMPANY * mention.unlike_company
            if context.tickers:
                is_listed = not context.tickers.isdisjoint(candidate.ticker_keys)
                score += weights.LISTED_BY_RECORD if is_listed else weights.UNLISTED_BY_RECORD
        if score >= -weights.NAMED_NEARBY and (not candidate.period or context.falls_in(*candidate.period)):
            found[candidate.row] = score
    return found


def _of_name(candidate: Candidate, mention: Mention, as_name: float, setting: Setting) -> float:
    score, one_word = candidate.strength, mention.words == 1
    shared = mention.familiar if candidate.ticker_keys else mention.commonness
    if one_word and score < weights.NAME + weights.ALIAS and (shared or mention.before >= CAPITAL_WORD):
        score += weights.SHORT_FORM_OF_MANY
    is_unlikely = candidate.obscure and mention.commonness
    is_generic = one_word and (mention.familiar or candidate.has_article)  # "Kansas City Southern", "US Bancorp"
    if (is_unlikely and mention.follows_name) or (is_generic and mention.joins_name and candidate.ticker_keys):
        score += weights.LONGER_NAME
    score += as_name
    if is_unlikely and one_word and not (mention.head and setting.style == "sentence"):
        score += weights.OBSCURE_EVERYDAY_WORD * mention.commonness
    return score


def _of_code(candidate: Candidate, mention: Mention, whole: bool, as_name: float, setting: Setting) -> float:
    score, known_otherwise = candidate.strength, mention.familiar and not mention.commonness
    if score <= weights.CODE and (known_otherwise or not (whole or mention.marked)):
        score += weights.CODE_MEANS_OTHER_THINGS
    obscurity = weights.OBSCURE_CODE_WITHOUT_CAPITALS * (candidate.obscure and mention.case != "upper")
    return score + (_as_code(mention, as_name, setting) + obscurity)


def _as_name(mention: Mention, whole: bool, setting: Setting) -> float:
    """The evidence that these words are a name, and all of it."""
    if mention.case == "symbol":
        return 0.0
    score = surroundings(mention, setting) + weights.ENDS_IN_LEGAL_FORM * mention.legal
    lacks_capital = mention.case == "lower" and setting.style != "lower"
    if mention.key in _NO_NAMES or mention.key.isdigit():
        return score + weights.NEVER_A_NAME
    if mention.commonness == UNCOMMON:
        return score + weights.LOWER_CASE * lacks_capital
    if mention.words > 1:
        is_lower = mention.case in ("lower", "sentence")
        return score + (weights.EVERYDAY_WORDS_IN_LOWER_CASE if is_lower else weights.EVERYDAY_WORDS)
    if lacks_capital:
        return score + weights.EVERYDAY_WORD_IN_LOWER_CASE
    if setting.style == "sentence" and (mention.first > 0 or not setting.opens):
        return score + weights.EVERYDAY_WORD_WITH_CAPITAL * mention.commonness
    is_frequent = mention.commonness == FREQUENT
    score += weights.FREQUENT_WORD if is_frequent else weights.RARE_WORD
    if mention.before and not mention.legal:
        return score + weights.FREQUENT_WORD_AFTER_ANOTHER * is_frequent + weights.EVERYDAY_WORD_AFTER_ANOTHER
    acts_as_company = setting.fits_company or (setting.transitive and mention.commonness == RARE)
    if mention.marked or (whole and acts_as_company):
        return score + weights.COMPANY_CUE
    return score + weights.EVERYDAY_WORD_AS_MODIFIER * (not mention.head)


def _as_code(mention: Mention, as_name: float, setting: Setting) -> float:
    """The evidence that these letters are a code. "ALL" and "US" are codes only in capitals that stand out."""
    if mention.case == "upper" and setting.style != "upper" and mention.key not in _ABBREVIATIONS:
        return surroundings(mention, setting) + weights.CODE_OF_SEVERAL_WORDS * (mention.words > 1)
    if setting.style == "upper" and mention.commonness == UNCOMMON:
        return as_name
    is_excused = setting.style == "lower" or mention.legal
    return as_name + (weights.CODE_EXCUSED_FROM_CAPITALS if is_excused else weights.CODE_WITHOUT_CAPITALS)


def surroundings(mention: Mention, setting: Setting) -> float:
    """Capitals beside a name may make it part of another: "Tom Oracle", "Oracle Mining"."""
    least = CAPITAL_WORD if setting.style == "sentence" else OTHER_NAME
    score = 0.0
    is_second = setting.opens and mention.first == 1  # the capital in "Ailing Norvale" shows nothing
    stands_alone = mention.words > 1 or mention.marked or not mention.familiar
    if mention.before >= (OTHER_NAME if is_second and stands_alone else least):
        longer = weights.LONGER_NAME + weights.LONGER_LEGAL_NAME * mention.legal
        score += longer if mention.familiar else weights.UNKNOWN_WORD_AFTER_NAME
    if mention.renamed:
        return score + weights.LONGER_NAME
    if mention.after < least or mention.legal:
        return score
    if mention.words > 1:
        return score + weights.WORDS_BEFORE_CAPITAL
    is_given_name = mention.familiar and mention.after == OTHER_NAME
    return score + (weights.FAMILIAR_WORD_BEFORE_NAME if is_given_name else weights.WORD_BEFORE_CAPITAL)
