"""The names in a sentence, and what each one names. No graph is needed: linking comes later."""

from dataclasses import dataclass
from functools import lru_cache

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.semantics.polarity import polarity
from kgevent.text.semantics.terms import PERIOD, YEAR, Terms, listed, name_terms
from kgevent.text.tokens.casing import LEGAL_FORMS
from kgevent.text.tokens.tree import Sentence, Token
from kgevent.text.tokens.wire import SOURCES

# A "guess" is ordinary words that have capitals only because all words do. It is a name only if a rule needs one there.
KINDS = COMPANY, PERSON, PLACE, BODY, MARKET, SECTOR, OUTLET, GUESS = (
    "company", "person", "place", "body", "market", "sector", "outlet", "guess"
)  # fmt: skip
TRADED = (COMPANY, MARKET, SECTOR)  # those for which news can be good or bad

INDEX = "<index>"
OFFICES = listed("names", "offices")
_NEVER = listed("names", "never") | OFFICES | listed("nouns", "weekdays", "months") | {PERIOD, YEAR}
_NOT_ALONE = listed("names", "not_alone")
_COMMON_OPENERS = listed("names", "common_openers") | listed("nouns", "common_subjects")
_ENDINGS = LEGAL_FORMS | wordlists.words("nouns", "name_endings")
_TRADES = wordlists.words("names", "trades", "vague", "last_words")
_TAKES_OF = wordlists.words("names", "takes_of")
_POSSESSIVE_NAMES = wordlists.words("headlines", "possessive_names")
_PAIRS = wordlists.words("nouns", "pairs")
_BODIES, _BODY_HEADS = listed("names", "bodies"), listed("names", "body_heads")
_INDEXES, _ASSETS = listed("names", "indexes"), listed("names", "assets")
_BASKETS, _QUOTES = listed("names", "baskets"), listed("names", "quotes")
_SECTORS, _GROUPS = listed("names", "sectors"), listed("names", "groups")
_OUTLETS = listed("names", "outlets")
_PLACES = wordlists.words("names", "places") | wordlists.words("wire", "cities")
_PLACE_CLASSES = wordlists.words("names", "place_classes")
LISTED = _NEVER | _NOT_ALONE | _BODIES | _INDEXES | _ASSETS | _BASKETS | _OUTLETS | _SECTORS | _GROUPS
_KNOWN = _INDEXES | _BODIES
_QUARTERS = ("q1", "q2", "q3", "q4", "qtrly")
_OPEN_CLASSES = ("content", "adjective", "adverb")
_STYLED, _SURE = 1, 2  # how surely a word's capital marks a name
_LONGEST = 8


@dataclass(slots=True, eq=False)
class Name:
    """A run of tokens that can be a party. `before_office` holds in "Norvale's new chief"."""

    tokens: list[Token]
    kind: str
    is_possessor: bool = False
    before_office: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.tokens[0].start, self.tokens[-1].end


def find_names(sentence: Sentence, text: str, vocabulary: Terms) -> list[Name]:
    """The names, in order. Their tokens' terms become a name's; those of a guess or a common noun stay."""
    is_lower = text[sentence[0].start : sentence[-1].end].islower()
    strengths = [_strength(token, text, is_lower) for token in sentence]
    names: list[Name] = []
    at = 0
    while at < len(sentence):
        end = _run_end(sentence, strengths, at) if strengths[at] else at
        if names and end > at and _is_aside(sentence, at, end, names[-1]):
            at = end
        elif name := (_name(sentence, strengths, at, end, vocabulary) if end > at else None):
            names.append(_with_basket(name, sentence))
            at = max(at, names[-1].tokens[-1].index)
        elif name := _market(sentence, at) or _sector(sentence, at):
            names.append(name)
            at = name.tokens[-1].index
        at += 1
    for name in names:
        _settle(name, sentence)
    return names


def _is_aside(sentence: Sentence, start: int, end: int, before: Name) -> bool:
    """As the ticker is in "Norvale (NYSE: NRV)"."""
    gap = [token.word.kind for token in sentence[before.tokens[-1].index + 1 : start]]
    return gap[:1] == ["opening"] and "closing" not in gap and sentence[end - 1].repaired.isupper()


def _strength(token: Token, text: str, is_lower: bool) -> int:
    word = token.word
    if token.is_predicate or token.in_figure:
        return 0
    if word.kind not in _OPEN_CLASSES:
        is_brand = word.kind == "number" and token.repaired[0].isdigit() and text[token.end - 1].isupper()  # 3M
        return _SURE * (is_brand and PERIOD not in token.terms and not word.lower.endswith(("th", "nd", "rd", "st")))
    is_known = text[token.start].isupper() and (not token.terms.isdisjoint(_KNOWN) or _is_often_name(word.lower))
    if token.is_name or is_known or (is_lower and not word.common):
        strength = _SURE
    elif text[token.start].isupper() and word.lower in token.terms:  # and so in no listed compound
        strength = _STYLED
    else:
        return 0
    return strength if token.terms.isdisjoint(_NEVER) or word.lower in _TRADES else 0


@lru_cache(lexicon.CACHED_WORDS)
def _is_often_name(lower: str) -> bool:
    """As "Amazon" is, though it is a common noun too."""
    return lexicon.uses(lower, "name") >= max(
        2, sum(lexicon.uses(lower, part) for part in ("noun", "verb", "adjective"))
    )


def _run_end(sentence: Sentence, strengths: list[int], start: int) -> int:
    """A name runs on over "&", the "of" of "Bank of Ohio", and the comma before a legal form."""
    at = start + 1
    while at < len(sentence) and at - start < _LONGEST:
        last, word = sentence[at - 1].word.lower, sentence[at].word.lower
        following = sentence[at + 1].word.lower if at + 1 < len(sentence) else ""
        if strengths[at]:
            if (
                at - 1 > start
                and last in LEGAL_FORMS
                and word not in _ENDINGS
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
            return at + (word == "'s" and last in _POSSESSIVE_NAMES)
    return at


def _joins(last: str, word: str, following: str) -> bool:
    if word == "and":
        return f"{last} {following}" in _PAIRS or following in ("co", "company", "sons")
    if word == "'s":
        return last in _POSSESSIVE_NAMES
    return word in ("&", "de") or (word.isdigit() and len(word) < 3) or (word == "of" and last in _TAKES_OF)


def _name(sentence: Sentence, strengths: list[int], start: int, end: int, vocabulary: Terms) -> Name | None:
    run = sentence[start:end]
    if (
        len(run) > 1
        and not _is_place(run)
        and not run[1].word.common
        and run[1].word.lower not in _ENDINGS | _TRADES
        and run[0].word.lower.rstrip(".") in _PLACES
    ):
        return Name(run[:1], PLACE)  # "Swiss" in "Swiss Norvale"
    if len(run) == 1 and not run[0].terms.isdisjoint(_ASSETS):
        return _market(sentence, start)
    if all(not token.terms or not token.terms.isdisjoint(_NOT_ALONE) for token in run):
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
    if len(sure) == len(run) or run[-1].word.lower in _ENDINGS:
        return None if len(run) == 1 and run[0].word.lower in _ENDINGS else _classed(run, sentence)
    if _opens_subject(sentence, start, end) and (sure or _can_name_subject(run, sentence)):
        while (
            len(run) > 1
            and not run[-1].is_name
            and run[-1].word.lower not in _TRADES
            and _is_generic(run[-1], vocabulary)
        ):
            run = run[:-1]
        return _classed(run, sentence)
    if not run[0].is_name and not run[0].terms.isdisjoint(vocabulary) and run[0].word.lower not in _TRADES:
        return None
    trades = [at for at in range(start, end) if sentence[at].word.lower in _TRADES and (at > start or sure)]
    trades += [at for at in range(start, end) if not sentence[at].terms.isdisjoint(_BODIES | _BODY_HEADS)]
    if sure or trades:
        last = max(sure + trades)
        return _classed(sentence[start : last + 1], sentence) if sure or last == end - 1 else None
    plain = all(token.terms.isdisjoint(vocabulary) and token.word.kind != "adverb" for token in run)
    return Name(run, GUESS) if plain and start and not run[-1].word.plural else None


def _describes(opener: Token, rest: list[Token]) -> bool:
    """Whether a sentence's first word only says what follows: "Refiner Norvale", "Striking Canadian workers"."""
    is_agent_noun = opener.word.lower.endswith(("er", "or")) and not rest[0].word.common and len(opener.word.lower) > 5
    return is_agent_noun or (_is_place(rest) and opener.word.lower not in _TRADES)


def ends_like_company(name: Name) -> bool:
    return name.tokens[-1].word.lower in _ENDINGS | _TRADES


def _is_generic(token: Token, vocabulary: Terms) -> bool:
    return not token.terms.isdisjoint(vocabulary)


def _opens_subject(sentence: Sentence, start: int, end: int) -> bool:
    before = sentence[start - 1].word if start else None
    return (
        before is None or before.kind in ("break", "quote") or (start <= 3 and before.kind in ("possessive", "comma"))
    )


def _can_name_subject(run: list[Token], sentence: Sentence) -> bool:
    """Whether ordinary words open a headline as a name: they do in "Target profit falls", not "Retail sales fall"."""
    following = sentence[run[-1].index + 1] if run[-1].index + 1 < len(sentence) else None
    if following is None or not run[-1].terms.isdisjoint(_ASSETS | _BASKETS):
        return False
    if len(run) == 1:
        word = run[0].word
        if word.plural:
            return not following.terms.isdisjoint(OFFICES | {"former"}) or following.word.lower in _QUARTERS
        if not run[0].terms.isdisjoint(_COMMON_OPENERS):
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
    elif run[-1].word.plural and run[-1].word.lower not in _TRADES:
        return following.word.form == "s" or PERIOD in following.terms  # "Norvale Mills cuts"
    is_cue = following.is_predicate or following.word.kind in ("possessive", "comma", "to", "modal", "auxiliary")
    return (
        is_cue
        or following.word.verb == "say"
        or not following.terms.isdisjoint(_NEVER)
        or (len(run) > 1 and run[-1].word.lower in _TRADES)
    )


def _classed(run: list[Token], sentence: Sentence) -> Name:
    terms = {term for token in run for term in token.terms}
    is_firm = run[-1].word.lower in _ENDINGS
    before = sentence[run[0].index - 1] if run[0].index else None
    rest = [token for token in run if token.terms and not _is_place([token])]
    if not is_firm and (
        not terms.isdisjoint(_INDEXES) or (rest and not rest[-1].terms.isdisjoint(_ASSETS) and len(rest) == 1)
    ):
        kind = MARKET
    elif not is_firm and (not terms.isdisjoint(_BODIES) or (len(run) > 1 and not terms.isdisjoint(_BODY_HEADS))):
        kind = BODY
    elif _is_place(run):
        kind = PLACE
    elif not is_firm and before and not before.terms.isdisjoint(OFFICES) and run[-1].word.lower not in _TRADES:
        kind = PERSON
    elif not run[-1].terms.isdisjoint(_OUTLETS) or (len(run) == 1 and run[0].word.lower in SOURCES):
        kind = OUTLET
    else:
        kind = COMPANY
    return Name(run, kind)


def _is_place(run: list[Token]) -> bool:
    if all(_names_place(token.word.lower) for token in run):
        return True
    return len(run) > 1 and _names_place(" ".join(token.word.lower for token in run))


@lru_cache(lexicon.CACHED_WORDS)
def _names_place(lower: str) -> bool:
    """A country, state or city, or the adjective of one."""
    if lower.rstrip(".") in _PLACES or lower in _PLACES:
        return True
    classes = lexicon.named_instances().get(lower.title(), [])[:3]
    return any(synset.partition(".")[0].rpartition("_")[2] in _PLACE_CLASSES for synset in classes)


def _market(sentence: Sentence, at: int) -> Name | None:
    """What is traded, in common nouns: "gold", "sugar futures", "auto stocks"."""
    token = sentence[at]
    if token.is_predicate or token.word.kind not in ("content", "adjective"):
        return None
    end = at + 1
    while end < len(sentence) and not sentence[end - 1].terms and end - at < 4:  # the rest of a compound
        end += 1
    following = sentence[end] if end < len(sentence) and not sentence[end].is_predicate else None
    if following and not following.terms.isdisjoint(_BASKETS) and _can_qualify(token):
        return Name(sentence[at : end + 1], MARKET)
    if sentence[end - 1].terms.isdisjoint(_ASSETS):
        return None
    if following and following.word.kind == "content" and following.terms.isdisjoint(_QUOTES):
        return None
    return Name(sentence[at:end], MARKET)


def _sector(sentence: Sentence, at: int) -> Name | None:
    """Companies of a kind: "banks", "steel makers", "pharma"."""
    token, following = sentence[at], sentence[at + 1] if at + 1 < len(sentence) else None
    if token.is_predicate or token.word.kind != "content":
        return None
    if following and not following.is_predicate and following.word.kind == "content":
        return (
            Name([token, following], SECTOR)
            if not following.terms.isdisjoint(_GROUPS) and _can_qualify(token)
            else None
        )
    return None if token.terms.isdisjoint(_SECTORS) else Name([token], SECTOR)


def _can_qualify(token: Token) -> bool:
    """Whether a word can say which market or sector is meant, as "auto" can and "weak" can't."""
    is_plain = token.word.kind == "content" and token.word.form != "ed" and not token.in_figure
    return (
        is_plain
        and token.terms.isdisjoint(_NEVER)
        and not polarity(token.terms).change
        and not polarity(token.terms).tone
    )


def _with_basket(name: Name, sentence: Sentence) -> Name:
    """As in "European shares" and "IT sector", where "Norvale shares" are one company's."""
    following = sentence[name.tokens[-1].index + 1 : name.tokens[-1].index + 2]
    if following and not following[0].is_predicate:
        terms = following[0].terms
        is_basket = not terms.isdisjoint(_BASKETS) and (
            len(name.tokens) == 1 and "price" not in terms or name.kind == PLACE
        )
        if is_basket or (name.kind == PLACE and ("share" in terms or not terms.isdisjoint(_ASSETS))):
            return Name([*name.tokens, *following], MARKET)
        if (
            not terms.isdisjoint(_GROUPS | _SECTORS)
            and following[0].word.plural
            and (name.kind != COMPANY or name.tokens[-1].repaired.isupper())
        ):
            return Name([*name.tokens, *following], SECTOR)
    return name


def _settle(name: Name, sentence: Sentence) -> None:
    while (first := name.tokens[0].index) and not sentence[first - 1].terms and not sentence[first - 1].name:
        name.tokens.insert(0, sentence[first - 1])  # the rest of a compound: "Wall Street"
    after = sentence[name.tokens[-1].index + 1 : name.tokens[-1].index + 6]
    is_marked = bool(after) and after[0].word.kind == "possessive"
    name.is_possessor = is_marked or name.tokens[-1].word.kind == "possessive"
    for token in after[is_marked:]:
        name.before_office = not token.terms.isdisjoint(OFFICES)
        if name.before_office or token.word.kind not in ("content", "adjective") or token.is_predicate:
            break
    if name.kind == MARKET and not name.tokens[-1].terms.isdisjoint(_INDEXES):
        name.tokens[-1].terms |= {INDEX}
    for token in name.tokens:
        token.name = name
        if name.kind not in (GUESS, MARKET, SECTOR):
            token.terms = name_terms(token.terms)
