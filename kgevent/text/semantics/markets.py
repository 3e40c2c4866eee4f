"""Markets and sectors, which common nouns name: "gold", "auto stocks", "steel makers"."""

from kgevent.text.semantics.names import (
    ASSETS,
    BASKETS,
    COMPANY,
    GROUPS,
    MARKET,
    NEVER,
    PLACE,
    PLURAL_GROUPS,
    QUOTES,
    SECTOR,
    SECTORS,
    Name,
)
from kgevent.text.semantics.polarity import polarity
from kgevent.text.tokens.tree import Sentence, Token


def market_at(sentence: Sentence, at: int) -> Name | None:
    """What is traded, in common nouns: "gold", "sugar futures", "auto stocks"."""
    token = sentence[at]
    if token.is_predicate or token.word.kind not in ("content", "adjective"):
        return None
    end = at + 1
    while end < len(sentence) and not sentence[end - 1].terms and end - at < 4:  # the rest of a compound
        end += 1
    following = sentence[end] if end < len(sentence) and not sentence[end].is_predicate else None
    if following and not following.terms.isdisjoint(BASKETS) and _can_qualify(token):
        return Name(sentence[at : end + 1], MARKET)
    if sentence[end - 1].terms.isdisjoint(ASSETS):
        return None
    if following and following.word.kind == "content" and following.terms.isdisjoint(QUOTES):
        return None
    return Name(sentence[at:end], MARKET)


def sector_at(sentence: Sentence, at: int) -> Name | None:
    """Companies of a kind: "banks", "steel makers", "pharma"."""
    token, following = sentence[at], sentence[at + 1] if at + 1 < len(sentence) else None
    if token.is_predicate or token.word.kind != "content":
        return None
    if following and not following.is_predicate and following.word.kind == "content":
        return (
            Name([token, following], SECTOR) if not following.terms.isdisjoint(GROUPS) and _can_qualify(token) else None
        )
    return None if token.terms.isdisjoint(SECTORS) else Name([token], SECTOR)


def _can_qualify(token: Token) -> bool:
    """Whether a word can say which market or sector is meant, as "auto" can and "weak" can't."""
    is_plain = token.word.kind == "content" and token.word.form != "ed" and not token.in_figure
    return (
        is_plain
        and token.terms.isdisjoint(NEVER)
        and not polarity(token.terms).change
        and not polarity(token.terms).tone
    )


def with_basket(name: Name, sentence: Sentence) -> Name:
    """As in "European shares" and "IT sector", where "Norvale shares" are one company's."""
    following = sentence[name.tokens[-1].index + 1 : name.tokens[-1].index + 2]
    if following and not following[0].is_predicate:
        terms = following[0].terms
        is_basket = not terms.isdisjoint(BASKETS) and (
            len(name.tokens) == 1 and "price" not in terms or name.kind == PLACE
        )
        if is_basket or (name.kind == PLACE and ("share" in terms or not terms.isdisjoint(ASSETS))):
            return Name([*name.tokens, *following], MARKET)
        if (
            not terms.isdisjoint(PLURAL_GROUPS)
            and following[0].word.plural
            and (name.kind != COMPANY or name.tokens[-1].repaired.isupper())
        ):
            return Name([*name.tokens, *following], SECTOR)
    return name
