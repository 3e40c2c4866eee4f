"""Where the names of a sentence start and end, also where every word has a capital."""

from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon.memo import remembered
from kgevent.text.semantics.markets import market_at, sector_at, with_basket
from kgevent.text.semantics.names import (
    ASSETS,
    COMMON_OPENERS,
    COMPANY_ENDINGS,
    ENDINGS,
    GUESS,
    INDEX,
    INDEXES,
    KNOWN,
    MARKET,
    MARKET_CUES,
    NEVER,
    NOT_ALONE,
    OFFICE_CUES,
    OFFICES,
    PAIRS,
    PLACE,
    PLACES,
    POSSESSIVE_NAMES,
    PUBLIC,
    SECTOR,
    TAKES_OF,
    TRADED_WORDS,
    TRADES,
    Name,
    classed,
    ends_like_company,
    is_place,
)
from kgevent.text.semantics.polarity import polarity
from kgevent.text.semantics.terms import PERIOD, Terms, name_terms
from kgevent.text.tokens.casing import LEGAL_FORMS
from kgevent.text.tokens.tree import Sentence, Token

_QUARTERS: Final = ("q1", "q2", "q3", "q4", "qtrly")
_OPEN_CLASSES: Final = ("content", "adjective", "adverb")
# How surely a word's capital marks a name.
_STYLED: Final = 1
_SURE: Final = 2
_LONGEST: Final = 8


def find_names(sentence: Sentence, text: str, vocabulary: Terms) -> None:
    """Set each token's `name`. Its terms become a name's, unless the name is a guess or a common noun."""
    is_lower = text[sentence[0].start : sentence[-1].end].islower()
    strengths = [
        _strength(t, text, is_lower) if is_lower or not text[t.start].islower() or t.is_name else 0 for t in sentence
    ]
    has_market = any(not token.terms.isdisjoint(MARKET_CUES) for token in sentence)
    names: list[Name] = []
    at = 0
    while at < len(sentence):
        end = _run_end(sentence, strengths, at) if strengths[at] else at
        if names and end > at and _is_aside(sentence, at, end, names[-1]):
            at = end
        elif name := (_name(sentence, strengths, at, end, vocabulary) if end > at else None):
            names.append(with_basket(name, sentence))
            at = max(at, names[-1].tokens[-1].index)
        elif has_market and (name := market_at(sentence, at) or sector_at(sentence, at)):
            names.append(name)
            at = name.tokens[-1].index
        at += 1
    for name in names:
        _settle(name, sentence, vocabulary)


def _is_aside(sentence: Sentence, start: int, end: int, before: Name) -> bool:
    """As the ticker is in "Norvale (NYSE: NRV)"."""
    gap = [token.word.kind for token in sentence[before.tokens[-1].index + 1 : start]]
    return gap[:1] == ["opening"] and "closing" not in gap and sentence[end - 1].repaired.isupper()


def _strength(token: Token, text: str, is_lower: bool) -> int:
    word = token.word
    if token.is_predicate or token.in_figure or word.lower.startswith("ex-"):
        return 0
    if word.kind not in _OPEN_CLASSES:
        is_brand = word.kind == "number" and token.repaired[0].isdigit() and text[token.end - 1].isupper()  # 3M
        return _SURE * (is_brand and PERIOD not in token.terms and not word.lower.endswith(("th", "nd", "rd", "st")))
    is_known = text[token.start].isupper() and (not token.terms.isdisjoint(KNOWN) or _is_often_name(word.lower))
    if token.is_name or is_known or (is_lower and not word.common):
        strength = _SURE
    elif text[token.start].isupper() and word.lower in token.terms:  # and so in no listed compound
        strength = _STYLED
    else:
        return 0
    return strength if token.terms.isdisjoint(NEVER) or word.lower in TRADES else 0


@remembered
def _is_often_name(lower: str) -> bool:
    """As "Amazon" is, though it is a common noun too."""
    return lexicon.uses(lower, "name") >= max(
        2, sum(lexicon.uses(lower, part) for part in ("noun", "verb", "adjective"))
    )


def _run_end(sentence: Sentence, strengths: list[int], start: int) -> int:
    """A name runs on over "&", and the "of" of "Bank of Ohio". It ends with its legal form."""
    at = start + 1
    while at < len(sentence) and at - start < _LONGEST:
        last, word = sentence[at - 1].word.lower, sentence[at].word.lower
        following = sentence[at + 1].word.lower if at + 1 < len(sentence) else ""
        if strengths[at]:
            if (
                at - 1 > start
                and last in LEGAL_FORMS
                and word not in ENDINGS
                and word != "partnership"
                and last not in ("group", "holdings", "co")
            ):
                break
            at += 1
        elif following and strengths[at + 1] and not sentence[at].in_figure and _joins(last, word, following):
            at += 2
        elif following in LEGAL_FORMS and sentence[at].word.kind == "content" and not sentence[at].is_predicate:
            at += 1  # "Norvale Income Corp"
        else:
            return at + (word == "'s" and last in POSSESSIVE_NAMES)
    return at


def _joins(last: str, word: str, following: str) -> bool:
    if word == "and":
        return f"{last} {following}" in PAIRS or following in ("co", "company", "sons")
    if word == "'s":
        return last in POSSESSIVE_NAMES
    return word in ("&", "de") or (word.isdigit() and len(word) < 3) or (word == "of" and last in TAKES_OF)


def _name(sentence: Sentence, strengths: list[int], start: int, end: int, vocabulary: Terms) -> Name | None:
    run = sentence[start:end]
    if (
        len(run) > 1
        and not is_place(run)
        and not run[1].word.common
        and run[1].word.lower not in COMPANY_ENDINGS
        and run[0].word.lower.rstrip(".") in PLACES
    ):
        return Name(run[:1], PLACE)  # "Swiss" in "Swiss Norvale"
    if len(run) == 1 and not run[0].terms.isdisjoint(ASSETS):
        return market_at(sentence, start)
    if all(not token.terms or not token.terms.isdisjoint(NOT_ALONE) for token in run):
        return None
    sure = [at for at in range(start, end) if strengths[at] == _SURE]
    if (
        len(run) == 1
        and run[0].word.common
        and run[0].word.plural
        and start
        and not run[0].terms.isdisjoint(vocabulary)
    ):
        return None  # "orders 14 Freighters"
    if len(run) > 1 and start not in sure and start + 1 in sure and _describes(run[0], run[1:]):
        return None
    if len(sure) == len(run) or run[-1].word.lower in ENDINGS:
        return None if len(run) == 1 and run[0].word.lower in ENDINGS else classed(run, sentence)
    if sure and start and len(run) < 4 and not sentence[start - 1].terms.isdisjoint(OFFICES):
        return classed(run, sentence)
    if _opens_subject(sentence, start) and (sure or _can_name_subject(run, sentence)):
        while (
            len(run) > 1
            and not run[-1].is_name
            and run[-1].word.lower not in TRADES
            and _is_generic(run[-1], vocabulary)
        ):
            run = run[:-1]
        return classed(run, sentence)
    if not run[0].is_name and not run[0].terms.isdisjoint(vocabulary) and run[0].word.lower not in TRADES:
        return None
    trades = [at for at in range(start, end) if sentence[at].word.lower in TRADES and (at > start or sure)]
    trades += [at for at in range(start, end) if not sentence[at].terms.isdisjoint(PUBLIC)]
    if sure or trades:
        last = max(sure + trades)
        return classed(sentence[start : last + 1], sentence) if sure or last == end - 1 else None
    plain = all(token.terms.isdisjoint(vocabulary) and token.word.kind != "adverb" for token in run)
    return Name(run, GUESS) if plain and start and not run[-1].word.plural else None


def _describes(opener: Token, rest: list[Token]) -> bool:
    """Whether a sentence's first word only says what follows: "Refiner Norvale", "Striking Canadian workers"."""
    is_agent_noun = opener.word.lower.endswith(("er", "or")) and not rest[0].word.common and len(opener.word.lower) > 5
    return is_agent_noun or (is_place(rest) and opener.word.lower not in TRADES)


def _is_generic(token: Token, vocabulary: Terms) -> bool:
    return not token.terms.isdisjoint(vocabulary)


def _opens_subject(sentence: Sentence, start: int) -> bool:
    before = sentence[start - 1].word if start else None
    return (
        before is None or before.kind in ("break", "quote") or (start <= 3 and before.kind in ("possessive", "comma"))
    )


def _can_name_subject(run: list[Token], sentence: Sentence) -> bool:
    """Whether ordinary words open a headline as a name: they do in "Target profit falls", not "Retail sales fall"."""
    following = sentence[run[-1].index + 1] if run[-1].index + 1 < len(sentence) else None
    if following is None:
        return False
    if not run[-1].terms.isdisjoint(TRADED_WORDS):  # "Desktop Metal names", but not "Crude Oil falls"
        is_own = len(run) > 1 and run[0].terms.isdisjoint(TRADED_WORDS) and not is_place(run[:1])
        return is_own and following.is_predicate and not polarity(frozenset({following.word.verb})).change
    if following.word.lower in ("and", "&"):
        return not run[-1].word.plural and any(token.is_name for token in sentence[following.index + 1 :][:1])
    if following.word.kind == "opening":
        return any(token.is_name for token in sentence[following.index + 1 : following.index + 2])  # "Gap (GPS)"
    if len(run) == 1:
        word = run[0].word
        if word.plural:
            return not following.terms.isdisjoint(OFFICE_CUES) or following.word.lower in _QUARTERS
        if not run[0].terms.isdisjoint(COMMON_OPENERS):
            return False
        if following.word.kind == "modal" or (following.word.lower == "shares" and word.kind == "content"):
            return not any(polarity(run[0].terms)) and (word.form != "ing" or following.word.kind != "modal")
        if word.form == "ing":
            return False
        if (following.is_predicate and following.word.form in ("s", "ed")) or following.word.lower in _QUARTERS:
            return not any(polarity(run[0].terms))  # "Cubic wins", but not "Weak Q2"
        if (
            word.kind != "content"
            or word.form == "ed"
            or lexicon.uses(word.lower, "adjective") > lexicon.uses(word.lower, "noun")
        ):
            return False
    elif run[-1].word.plural and run[-1].word.lower not in TRADES:
        return following.word.form == "s" or PERIOD in following.terms  # "Norvale Mills cuts"
    is_cue = following.is_predicate or following.word.kind in ("possessive", "comma", "to", "modal", "auxiliary")
    return (
        is_cue
        or following.word.verb == "say"
        or not following.terms.isdisjoint(NEVER)
        or (len(run) > 1 and run[-1].word.lower in TRADES)
    )


def _settle(name: Name, sentence: Sentence, vocabulary: Terms) -> None:
    while (first := name.tokens[0].index) and not sentence[first - 1].terms and not sentence[first - 1].name:
        name.tokens.insert(0, sentence[first - 1])  # the rest of a compound: "Wall Street"
    after = sentence[name.tokens[-1].index + 1 : name.tokens[-1].index + 6]
    is_marked = bool(after) and after[0].word.kind == "possessive"
    name.is_possessor = is_marked or name.tokens[-1].word.kind == "possessive"
    for token in after[is_marked:]:
        name.before_office = not token.terms.isdisjoint(OFFICES)
        if name.before_office or token.word.kind not in ("content", "adjective") or token.is_predicate:
            break
    if name.kind == MARKET and not name.tokens[-1].terms.isdisjoint(INDEXES):
        name.tokens[-1].terms |= {INDEX}
    last = name.tokens[-1]
    is_subject = not name.tokens[0].index or name.is_possessor or any(token.is_predicate for token in after[:1])
    names_a_thing = len(name.tokens) > 1 and not is_subject and not ends_like_company(name)  # "Ohio Steel Plant"
    kept = last.terms & vocabulary if names_a_thing and last.word.kind == "content" and last.word.verb_odds < 2 else ()
    for token in name.tokens:
        token.name = name
        if name.kind not in (GUESS, MARKET, SECTOR):
            token.terms = name_terms(token.terms)
    last.terms = last.terms.union(kept)
