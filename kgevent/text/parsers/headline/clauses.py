"""A headline clause: a verb with the place where its subject starts, and how well the two suit each other."""

from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.words import LIKELY_VERB, USUALLY_VERB
from kgevent.text.parsers.headline import weights
from kgevent.text.parsers.headline.candidates import VerbGroup
from kgevent.text.parsers.headline.evidence import OPENS_OBJECT
from kgevent.text.rules.actions import CONTROL, PURPOSES
from kgevent.text.tokens.tree import Token

_EVIDENCE: Final = wordlists.words("headlines", "evidence")
_TIPS: Final = wordlists.words("headlines", "tips")
_CLAUSE_PREPOSITIONS: Final = wordlists.words("grammar", "clause_prepositions")


class Clause:
    """The subject runs from `subject` to the verb. The clause before ends at `start`."""

    def __init__(self, verb: VerbGroup, dep: str, start: int, subject: int, score: float) -> None:
        self.verb, self.start, self.subject, self.score = verb, start, subject, score
        self.dep = dep  # how it hangs on the clause before
        self.before: Clause | None = None
        self.total = 0.0  # with the clauses before


def first_clause(tokens: list[Token], verb: VerbGroup, has_topic: bool) -> Clause:
    """`has_topic`: an earlier part of the headline can lend its subject."""
    subject = _first_subject(tokens, verb)
    if subject == verb.start:
        weight = _without_subject(tokens[verb.at], verb.form, has_topic and not subject)
        return Clause(verb, "ROOT", 0, subject, verb.score + weight)
    return with_subject(tokens, verb, "ROOT", 0, subject, _end_of_subject(tokens, verb))


def _end_of_subject(tokens: list[Token], verb: VerbGroup) -> float:
    last = tokens[verb.start - 1].word
    if last.kind in ("conjunction", "relative"):
        return weights.SUBJECT_ENDS_IN_CONJUNCTION
    if last.kind == "comma":
        closes_aside = any(token.word.kind == "comma" for token in tokens[: verb.start - 1])
        return 0.0 if closes_aside else weights.SUBJECT_ENDS_IN_COMMA
    if verb.form != "to":
        return 0.0
    if _is_tip_sheet(tokens, verb):
        return weights.TIP_SHEET
    if last.lower in PURPOSES:
        return weights.SUBJECT_OWNS_INFINITIVE
    return weights.GERUND_OWNS_INFINITIVE * (last.form == "ing" and last.verb in CONTROL)


def _is_tip_sheet(tokens: list[Token], verb: VerbGroup) -> bool:
    """As in "Stocks to watch", where the stocks do no watching."""
    has_object = any(token.word.kind in OPENS_OBJECT for token in tokens[verb.at + 1 : verb.at + 2])
    return tokens[verb.at].word.verb in _TIPS and tokens[verb.start - 1].word.plural and not has_object


def _first_subject(tokens: list[Token], verb: VerbGroup) -> int:
    if verb.start > 2 and tokens[0].word.lower == "no" and tokens[1].word.lower in _EVIDENCE and tokens[2].is_name:
        return 2
    link = last_link(tokens, 0, verb.start, commas=False)
    subject = 0 if link is None else link + 1
    if subject < verb.start:  # "after" opens a phrase as often as a clause
        subject = max(subject, _after_fronted_phrase(tokens, 0 if link == 0 else subject, verb.start))
    commas = [at for at in range(subject, verb.start) if tokens[at].word.kind == "comma"]
    if verb.form == "s" and len(commas) == 1 and not tokens[commas[0] - 1].is_name and commas[0] < verb.start - 1:
        return commas[0] + 1  # a singular verb has no list for a subject: "Gold flat, oil falls"
    return subject


def _without_subject(verb: Token, form: str, has_topic: bool) -> float:
    if form == "base":  # an order, or a stock tip
        return weights.IMPERATIVE if verb.word.verb_odds > 0 else weights.IMPERATIVE_OF_RARE_VERB
    if has_topic and form != "ing":
        return weights.NO_SUBJECT_BUT_TOPIC
    return weights.NO_SUBJECT_NOT_FINITE if form in ("ing", "auxiliary", "to") else weights.NO_SUBJECT


def with_subject(tokens: list[Token], verb: VerbGroup, dep: str, start: int, subject: int, weight: float) -> Clause:
    """In a question the auxiliary stands before the subject: "Will Norvale buy", "Is Norvale buying"."""
    first = tokens[subject].word
    is_inverted = first.kind in ("modal", "auxiliary") and first.lower != "may" and subject + 1 < verb.start
    is_inverted = is_inverted and tokens[subject + 1].word.kind != "negation"
    if is_inverted and verb.form in (("ing", "participle") if first.verb in ("be", "have") else ("base",)):
        return Clause(verb, dep, start, subject + 1, verb.score + weight + weights.QUESTION_ORDER)
    weight += weights.SUBJECT_STARTS_WITH_AUXILIARY * (first.kind == "negation" or first.verb == "do")
    return Clause(verb, dep, start, subject, verb.score + weight + _agreement(tokens, subject, verb))


def _agreement(tokens: list[Token], start: int, verb: VerbGroup) -> float:
    """Log-odds that the words from `start` are this verb's subject: short ones that agree in number are best."""
    end = head = verb.start
    joined, names = False, 0
    for at in range(start, end):
        kind = tokens[at].word.kind
        if kind in ("preposition", "to", "relative") and at > start:
            head = at
            break
        joined |= kind == "conjunction" or (kind == "comma" and at < end - 1)
        names += tokens[at].is_name
    score = weights.SUBJECT_EXTRA_WORD * max(0, end - start - 4) + weights.SUBJECT_WITH_PHRASE * (head < end)
    noun = tokens[head - 1]
    if end == 1 and verb.form == "ing" and noun.word.verb in ("start", "keep", "stop", "avoid", "consider"):
        return weights.SUBJECT_IS_ORDER
    is_rival = head > start + 1 and noun.word.form == "s" and noun.word.verb_odds > LIKELY_VERB and verb.form != "to"
    if is_rival and not lexicon.is_compound(tokens[head - 2].word.lower, noun.word.verb):  # as "rate cuts" is
        return score + weights.SUBJECT_ENDS_IN_VERB * (noun.word.verb_odds - USUALLY_VERB)
    if verb.form == "s" and noun.word.plural and not noun.is_name:
        return score + (
            weights.PLURAL_NAME_WITH_SINGULAR_VERB if head - start > 1 else weights.PLURAL_WITH_SINGULAR_VERB
        )
    if verb.form != "base":
        return score
    if noun.word.plural or noun.word.kind == "number":
        return score + weights.PLURAL_AGREES * (noun.word.plural and head == end and not noun.is_name)
    if joined:
        return score + weights.LIST_AGREES
    if tokens[end - 1].word.plural:
        return score + weights.NEAREST_NOUN_AGREES
    return score + (weights.NAMES_WITHOUT_COMMA if names > 1 and noun.is_name else weights.SINGULAR_WITH_PLURAL_VERB)


def _after_fronted_phrase(tokens: list[Token], start: int, end: int) -> int:
    """Where the subject starts in "After delays, Norvale" or, where a feed drops commas, "After delays Norvale"."""
    if tokens[start].word.kind != "preposition" and tokens[start].word.lower not in ("thanks", "due", "according"):
        return start
    for at in range(start + 1, end):
        if tokens[at].word.kind == "comma":
            return at + 1
    if tokens[start + 1].word.kind == "number":  # "Over 400 workers"
        return start
    names = [at for at in range(start + 2, end) if tokens[at].is_name and tokens[at - 1].word.kind == "content"]
    return next((at for at in reversed(names) if not tokens[at - 1].is_name), start)


def last_link(tokens: list[Token], start: int, end: int, commas: bool = True) -> int | None:
    """The last word that can join two clauses. The commas of a short list join none."""
    comma = None
    for at in range(end - 1, start - 1, -1):
        word = tokens[at].word
        if word.kind in ("subordinator", "question") or word.lower in _CLAUSE_PREPOSITIONS:
            return at if comma is None or _is_list(tokens[at + 1 : end]) else comma
        if commas and word.kind == "comma" and (comma is None or _is_list(tokens[at + 1 : end])):
            comma = at
    return comma


def _is_list(tokens: list[Token]) -> bool:
    if len(tokens) > 6 or tokens[-1].word.kind == "comma":
        return False
    plain = not any(token.word.kind in ("preposition", "to", "number") for token in tokens)
    return plain and (len(tokens) < 4 or tokens[-1].is_name)
