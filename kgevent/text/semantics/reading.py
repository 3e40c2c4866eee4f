"""Read a parsed text's sentences in order, and say what each statement means."""

from typing import Final

from kgevent.records import Amount, Party
from kgevent.text.rules.facts import Proposition
from kgevent.text.semantics.amounts import Figure, describe, find_figures
from kgevent.text.semantics.definitions import Definitions
from kgevent.text.semantics.effects import effects_of
from kgevent.text.semantics.matching import Match, find_matches
from kgevent.text.semantics.name_finder import find_names
from kgevent.text.semantics.names import TRADED, Name
from kgevent.text.semantics.statements import Statement, find_statements
from kgevent.text.tokens.cleaning import words_at
from kgevent.text.tokens.tree import Sentence, Token

_SMALL_WORDS: Final = ("preposition", "break", "question", "modal", "adverb", "particle")


class Reading:
    """A statement's typed events, and what is left for an untyped one."""

    def __init__(self, statement: Statement, matches: list[Match], effects: dict[Name, int]) -> None:
        self.statement, self.matches = statement, matches
        self.effects = effects  # composed from its words, whatever its types
        self.amounts: list[Amount] = []


class Reader:
    """Follows one text, so that "shares fall" is about the company that was named before."""

    def __init__(self, text: str, sentence_of: dict[Token, Sentence], types: Definitions) -> None:
        self._text, self._sentence_of, self._types = text, sentence_of, types
        self._topic: list[Name] = []

    def read(self, sentence: Sentence, facts: list[Proposition]) -> list[Reading]:
        for fact in facts:
            for verb in fact.verbs:
                verb.is_predicate = True
        self._types.vocabulary.mark(sentence)
        figures = find_figures(sentence, self._text)
        find_names(sentence, self._text, self._types.business_words)
        statements = find_statements(sentence, facts, self._sentence_of)
        terms = {term for statement in statements for chunk in statement.chunks for term in chunk.terms}
        terms.update(
            *(statement.verb_terms for statement in statements),
            (token.word.lower for token in sentence if token.word.kind in _SMALL_WORDS),
        )
        self._topic = _leading(statements) or self._topic
        readings: list[Reading] = []
        affected: set[Name] = set()
        is_question = sentence[-1].word.lower == "?"
        for statement in statements:
            matches = (
                [] if statement.is_source or is_question else find_matches(statement, terms, self._topic, self._types)
            )
            unaffected = self._topic if affected.isdisjoint(self._topic) else []
            is_settled = statement.is_source or is_question or _types_decide(statement, matches)
            effects = {} if is_settled else effects_of(statement, unaffected)
            readings.append(Reading(statement, matches, effects))
            affected.update(
                readings[-1].effects, (name for match in matches if match.direction for _, name in match.parties)
            )
            for match in matches[:1]:  # in "Corvane downgrades Norvale; shares fall", they are Norvale's
                self._topic = [name for role, name in match.parties if role == "company"] or self._topic
        for figure, first in figures:
            self._place(figure, first, readings)
        _merge(readings)
        return readings

    def _place(self, figure: Figure, first: Token, readings: list[Reading]) -> None:
        """A figure belongs to the nearest typed event of its statement that takes its kind."""
        reading = next((reading for reading in readings if first in reading.statement.tokens), None)
        if reading is None:
            return
        amount = describe(figure, first, reading.statement.tokens, self._text)
        chunk = next((chunk for chunk in reading.statement.chunks if first in chunk.tokens), None)
        is_background = bool(chunk and chunk.is_background)
        at = readings.index(reading)
        if (
            at
            and not (reading.statement.fact or reading.matches or reading.statement.names)
            and readings[at - 1].matches
        ):
            reading = readings[at - 1]  # "EPS: $0.53"
        takers = [
            match
            for match in reading.matches
            if figure.kind in match.rule.units and is_background == bool(match.chunk and match.chunk.is_background)
        ]
        if takers:
            min(takers, key=lambda m: (m.chunk is not chunk, abs(m.trigger.index - first.index))).amounts.append(amount)
        else:
            reading.amounts.append(amount)

    def party(self, name: Name, role: str, effect: int) -> Party:
        return Party(
            text=words_at(self._text, *name.span),
            role=role,
            span=name.span,
            effect=effect,
            entity=None,
            ticker=None,
            link=None,
        )


def _types_decide(statement: Statement, matches: list[Match]) -> bool:
    """Whether the rules give every name's effect, so that none need be composed."""
    effects = [(name, _by_rule(role, match)) for match in matches for role, name in match.parties]
    is_whole = {name for name, _ in effects}.issuperset(statement.names)
    return bool(effects) and is_whole and all(effect is not None for _, effect in effects)


def _leading(statements: list[Statement]) -> list[Name]:
    """The companies or markets of the sentence's first phrase that has any, outside its source."""
    for statement in statements:
        is_speaker = statement.is_source and any(token.word.verb == "say" for token in statement.tokens)
        for chunk in statement.chunks if is_speaker or not statement.is_source else ():
            if found := [name for name in chunk.names if name.kind in TRADED]:
                return found
    return []


def _merge(readings: list[Reading]) -> None:
    """One event for each type and set of parties: "pays $5 mln to settle" is one penalty."""
    kept: list[Match] = []
    for reading in readings:
        for match in list(reading.matches):
            if first := next((other for other in kept if _are_one(other, match)), None):
                named = {name for _, name in first.parties}
                roles = {role for role, _ in first.parties if not first.rule.together}
                first.parties += [
                    (role, name) for role, name in match.parties if name not in named and role not in roles
                ]
                first.amounts += match.amounts
                first.direction = first.direction or match.direction
                reading.matches.remove(match)
            else:
                kept.append(match)


def _are_one(first: Match, second: Match) -> bool:
    if first.rule.type != second.rule.type:
        return False
    if first.statement is second.statement and (first.chunk is None or first.chunk is second.chunk):
        return True
    if (first.direction or 0) * (second.direction or 0) < 0:
        return False
    if (
        first.statement.fact
        and second.statement.fact
        and first.statement.fact.actors == second.statement.fact.actors != []
    ) and len(second.parties) < len(first.parties):  # "upgrades Norvale, raises target"
        second.parties = [party for party in second.parties if party[1] not in {name for _, name in first.parties}]
    for role in {role for role, _ in first.parties} & {role for role, _ in second.parties}:
        ours, theirs = ({name for its_role, name in match.parties if its_role == role} for match in (first, second))
        if ours.isdisjoint(theirs) and not first.rule.together:
            return False
    return True


def effect_on(name: Name, role: str, match: Match, reading: Reading) -> int:
    """By the type's rule for that role, reversed if the event is negated. Where that says nothing, the words decide."""
    if (effect := _by_rule(role, match)) is not None:
        return -effect if match.negated else effect
    return 0 if match.chunk and match.chunk.is_background else reading.effects.get(name, 0)


def _by_rule(role: str, match: Match) -> int | None:
    given = match.rule.effects.get(role)
    return given if isinstance(given, int) else (match.direction or None) if given else None
