"""The ways that a later verb can join the clause before it, each with its weight in log-odds."""

from typing import Final

from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.words import SURE_VERB, Word
from kgevent.text.parsers.headline import weights
from kgevent.text.parsers.headline.candidates import OBJECTLESS, VerbGroup
from kgevent.text.parsers.headline.clauses import Clause, last_link, with_subject
from kgevent.text.parsers.headline.evidence import OPENS_OBJECT
from kgevent.text.rules.actions import (
    ASKING,
    CAUSING,
    CONTROL,
    INTRANSITIVE,
    PURPOSES,
    SAYING,
    SURELY_SAYING,
    direction,
)
from kgevent.text.tokens.tree import Token

FINITE: Final = ("s", "base", "past", "auxiliary")

_SELDOM_SAYING: Final = wordlists.words("headlines", "seldom_saying")
_NOT_SUBJECT_START: Final = ("preposition", "to", "particle", "possessive", "conjunction", "comma")


def next_clause(tokens: list[Token], before: Clause, verb: VerbGroup) -> Clause | None:
    """The best way to join, if there is any."""
    start, end = before.verb.at + 1, verb.start
    governor = tokens[before.verb.at].word.verb
    if start == end:
        return _adjacent_verb(tokens[before.verb.at].word, before, verb)
    last = tokens[end - 1].word
    if last.kind in ("comma", "conjunction") or last.lower == "but":
        return _coordinated_verb(tokens, before, verb)
    if last.kind == "relative" and verb.form in FINITE and end - start > 1:
        return Clause(verb, "relcl", end - 1, end - 1, verb.score + weights.RELATIVE_CLAUSE)
    link = last_link(tokens, start, end)
    if link == end - 1:
        return None
    options = [_linked_clause(tokens, link, verb)] if link is not None else []
    if governor in SAYING and (link is None or tokens[link].word.kind == "comma"):
        options.append(_reported_clause(tokens, governor, start, verb))
    if verb.form == "to" or (verb.form == "base" and governor in ("help", "let") and link is None):
        options.append(_infinitive(tokens, governor, start, verb))
    elif link is None:
        options.append(_clause_after_and(tokens, start, verb) or _after_dropped_comma(tokens, before, verb))
    return max(filter(None, options), key=lambda clause: clause.score, default=None)


def _sharing_subject(verb: VerbGroup, dep: str, weight: float) -> Clause:
    return Clause(verb, dep, verb.start, verb.start, verb.score + weight)


def _adjacent_verb(word: Word, before: Clause, verb: VerbGroup) -> Clause | None:
    """As in "plans to buy", "keeps rising", "helps lift" and "says will buy"."""
    governor = word.verb
    if governor in SURELY_SAYING and not before.verb.passive:
        is_bare = verb.form in ("base", "ing")
        return _sharing_subject(verb, "ccomp", weights.SAYS_THEN_BARE_VERB if is_bare else weights.SAYS_THEN_VERB)
    if verb.form == "to" and (governor in CONTROL or governor == "be"):
        return _sharing_subject(verb, "xcomp", weights.VERB_THEN_INFINITIVE)
    if verb.form == "to":  # but not "upgraded to buy" or "job cuts to hurt"
        may_be_noun = before.verb.form in ("s", "base") and word.verb_odds < SURE_VERB
        is_rating = before.verb.passive and direction(governor)
        return None if may_be_noun or is_rating else _sharing_subject(verb, "advcl", weights.VERB_THEN_INFINITIVE)
    if verb.form == "ing" and governor in CONTROL:
        weight = weights.PASSIVE_THEN_GERUND if before.verb.passive else weights.CONTROL_THEN_GERUND
        return _sharing_subject(verb, "xcomp", weight)
    if verb.form == "participle" and governor in OBJECTLESS:
        return _sharing_subject(verb, "advcl", weights.INTRANSITIVE_THEN_PARTICIPLE)
    if (verb.form, governor) in (("base", "help"), ("participle", "get")):
        return _sharing_subject(verb, "xcomp", 0.0)
    if governor in SAYING and verb.form == "auxiliary":
        return _sharing_subject(verb, "ccomp", weights.SAYS_THEN_VERB)
    return None


def _main_form(clause: Clause) -> str:
    """The form of the nearest verb that is not another's complement."""
    while clause.before and clause.subject == clause.verb.start and clause.dep != "conj":
        clause = clause.before
    return clause.verb.form


def _coordinated_verb(tokens: list[Token], before: Clause, verb: VerbGroup) -> Clause:
    """As in "buys Brightwell, cuts jobs" and "names and shames"."""
    at, word = verb.start, tokens[verb.at].word
    forms = {before.verb.form, _main_form(before)}
    is_twin = at == before.verb.at + 2 and tokens[at - 1].word.kind == "conjunction"
    if is_twin and word.form == tokens[before.verb.at].word.form:
        weight = weights.TWIN_VERBS
    elif verb.form == "s" and "s" in forms and _stands_between_nouns(tokens, verb.at):
        weight = weights.COORDINATED_WITH_OBJECT
    elif verb.form in forms or verb.form in ("auxiliary", "to") or word.verb == "say":
        weight = weights.COORDINATED_ALIKE
    elif verb.form == "base":
        weight = weights.COORDINATED_UNLIKE if forms & {"to", "auxiliary"} else weights.COORDINATED_BASE_FORM
    elif verb.form == "ing" or "base" in forms:
        weight = weights.COORDINATED_MISMATCH
    else:
        weight = weights.COORDINATED_UNLIKE
    return Clause(verb, "conj", at - 1, at, verb.score + weight)


def _stands_between_nouns(tokens: list[Token], at: int) -> bool:
    """After a singular noun and a comma, and before an object, a plural noun would make a poor list."""
    following = tokens[at + 1].word.kind if at + 1 < len(tokens) else ""
    return tokens[at - 1].word.kind == "comma" and not tokens[at - 2].word.plural and following in OPENS_OBJECT


def _linked_clause(tokens: list[Token], link: int, verb: VerbGroup) -> Clause | None:
    """As in "as costs rise" and ", shares fall"."""
    if tokens[link + 1].word.kind in _NOT_SUBJECT_START:
        return None
    word = tokens[link].word
    is_comma = word.kind == "comma"
    weight = weights.CLAUSE_AFTER_COMMA if is_comma else weights.CLAUSE_AFTER_AFTER * (word.lower == "after")
    if verb.form in ("to", "ing") and word.lower != "but":
        weight += weights.NOT_FINITE_AFTER_COMMA if is_comma else weights.NOT_FINITE_AFTER_CONJUNCTION
    return with_subject(tokens, verb, "parataxis" if is_comma else "advcl", link, link + 1, weight)


def _reported_clause(tokens: list[Token], governor: str, start: int, verb: VerbGroup) -> Clause | None:
    """As in "says Brightwell cut jobs", "expects sales to rise" and "sees sales rising"."""
    subject = next((at + 1 for at in range(start, verb.start - 1) if tokens[at].word.lower == "that"), start)
    if tokens[verb.start - 1].word.kind == "pronoun" and verb.form in FINITE:  # "tells court it may"
        subject = verb.start - 1
    if tokens[subject].word.kind in _NOT_SUBJECT_START or (governor in ASKING and verb.form == "to"):
        return None
    if governor in SURELY_SAYING or subject > start:
        weight = weights.REPORTED_GERUND if verb.form == "ing" else weights.REPORTED
    elif verb.form in ("to", "ing"):
        weight = weights.FORECAST if governor in ("expect", "see") else weights.MAYBE_REPORTED_NOT_FINITE
    elif governor in _SELDOM_SAYING:
        weight = weights.SELDOM_REPORTED
    else:
        weight = weights.MAYBE_REPORTED_PARTICIPLE if verb.form == "participle" else weights.MAYBE_REPORTED
    if verb.form == "to" and tokens[verb.start - 1].word.lower in PURPOSES:
        weight += weights.REPORTED_PLAN_OWNS_INFINITIVE
    opening = subject - (tokens[subject - 1].word.lower == "that")
    return with_subject(tokens, verb, "ccomp", opening, subject, weight)


def _infinitive(tokens: list[Token], governor: str, start: int, verb: VerbGroup) -> Clause:
    """As in "urges Norvale to sell", "signs deal to buy" and "cuts jobs to save costs"."""
    between = [token.word for token in tokens[start : verb.start]]
    after_phrase = any(word.kind in ("preposition", "to") and word.lower != "of" for word in between[1:-1])
    if (governor in ASKING or governor in CAUSING) and not after_phrase:
        return _sharing_subject(verb, "xcomp", weights.REQUEST)
    has_object = verb.at + 1 < len(tokens) and tokens[verb.at + 1].word.kind in OPENS_OBJECT
    if direction(governor) and not (has_object and tokens[verb.at].word.verb_odds > 0):
        weight = weights.RATING
    elif between[-1].lower in PURPOSES and any(word.kind == "possessive" for word in between):
        weight = weights.ANOTHERS_PLAN
    elif verb.at + 1 == len(tokens) or after_phrase or between[0].kind == "preposition":
        weight = weights.PURPOSE_OF_ANOTHER_NOUN
    else:
        weight = weights.PLAN if between[-1].lower in PURPOSES else weights.PURPOSE
    return _sharing_subject(verb, "advcl", weight)


def _clause_after_and(tokens: list[Token], start: int, verb: VerbGroup) -> Clause | None:
    for at in range(verb.start - 2, start - 1, -1):
        if tokens[at].word.lower == "and" and verb.form in FINITE:
            return with_subject(tokens, verb, "conj", at, at + 1, weights.CLAUSE_AFTER_AND)
    return None


def _after_dropped_comma(tokens: list[Token], before: Clause, verb: VerbGroup) -> Clause | None:
    """Some feeds strip commas: "cuts jobs [,] shares fall", "cuts jobs [,] names chief"."""
    last = tokens[verb.start - 1]
    following = tokens[verb.at + 1].word.kind if verb.at + 1 < len(tokens) else "edge"
    if last.word.kind not in ("content", "number", "particle", "adjective"):
        return None
    if tokens[verb.at].word.verb == "say" and verb.form in FINITE:  # "sources say", "say analysts"
        subject = verb.start - (following == "edge")
        return Clause(verb, "parataxis", subject, subject, verb.score + weights.DROPPED_BEFORE_SOURCE)
    one_word_object = verb.start == before.verb.at + 2
    if not one_word_object and (weight := _as_subject(last, tokens[verb.at], verb.form, following)) is not None:
        return Clause(verb, "parataxis", verb.start - 1, verb.start - 1, verb.score + weight)
    if _main_form(before) in ("participle", "ing"):
        return None
    if verb.form == "s" and following != "edge":
        in_compound = one_word_object and tokens[verb.at].word.verb_odds < SURE_VERB
        weight = (
            weights.DROPPED_BEFORE_VERB if following in OPENS_OBJECT else weights.DROPPED_BEFORE_VERB_WITHOUT_OBJECT
        )
        weight += weights.DROPPED_AFTER_PLURAL * last.word.plural
        return _sharing_subject(verb, "conj", weight + weights.DROPPED_INSIDE_COMPOUND * in_compound)
    return _sharing_subject(verb, "conj", weights.DROPPED_BEFORE_AUXILIARY) if verb.form == "auxiliary" else None


def _as_subject(noun: Token, verb: Token, form: str, following: str) -> float | None:
    """The weight of reading the one word before a verb as the subject of a new clause."""
    if verb.word.lower == "seen" and following == "edge":
        return weights.DROPPED_BEFORE_SEEN
    if verb.word.verb not in INTRANSITIVE or form not in FINITE:
        return None
    if noun.word.lower == ("stock" if form == "s" else "shares"):
        return weights.DROPPED_BEFORE_SHARES
    agrees = noun.word.plural if form == "base" else noun.is_name
    return weights.DROPPED_BEFORE_SUBJECT if agrees and following not in ("content", "adjective") else None
