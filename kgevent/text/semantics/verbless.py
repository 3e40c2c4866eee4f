"""The actor, action and object of an event that no verb states. Its `verb` is empty."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.rules.arguments import Phrase
from kgevent.text.rules.facts import Proposition
from kgevent.text.semantics.matching import Match
from kgevent.text.semantics.names import COMPANY, Name, ends_like_company
from kgevent.text.semantics.reading import Reading
from kgevent.text.semantics.statements import Chunk, Statement
from kgevent.text.tokens.tree import Token

# Confidences.
_NOMINAL: Final = 0.4
_BACKGROUND: Final = 0.25
_MENTION: Final = 0.1
_RELATIONS: Final = wordlists.words("names", "relations")
_BEFORE_COMPANY: Final = ("with", "from", "by", "against", "to", "than", "vs", "versus")
_ACTING_ROLES: Final = ("buyer", "seller", "plaintiff", "authority", "rater", "supplier", "company", "market")


def nominal_fact(match: Match) -> Proposition:
    """(Norvale, purchase, Brightwell), (Norvale, EPS, $0.53), or (Norvale profit, be up, 22%)."""
    statement, trigger, chunk = match.statement, match.trigger, match.chunk
    confidence = _BACKGROUND if chunk and chunk.is_background else _NOMINAL
    fact = _moved(statement, chunk, confidence) if chunk else None
    if fact is None:
        action = Phrase(trigger, _compound_start(trigger, chunk), trigger)
        words = [token.word.lower for token in statement.tokens if action.first.index <= token.index < trigger.index]
        predicate = " ".join([*words, lexicon.noun_lemma(trigger.word.lower)])
        fact = Proposition("", predicate, action, False, False, "stated", confidence)
        parties = sorted(match.parties, key=lambda party: (*_ACTING_ROLES, party[0]).index(party[0]))
        names = [_phrase(name.tokens) for _, name in parties[:2]]
        is_acted_on = bool(parties) and parties[0][0] not in _ACTING_ROLES
        fact.actors, fact.objects = ([], names[:1]) if is_acted_on else (names[:1], names[1:])
        rest = [token for token in chunk.tokens if token.index > trigger.index] if chunk else []
        later = statement.after(chunk) if chunk else []
        if not fact.objects and rest:
            fact.objects = [_phrase(rest)]
        elif not fact.objects and later and later[0].opener in ("of", "at", "for"):
            fact.objects, later = [_phrase(later[0].tokens)], later[1:]
        fact.modifiers = _modifiers(
            [part for part in later if not part.side and not _overlaps(part, fact.objects)], statement
        )
    fact.negated, fact.modality = match.negated, match.modality
    return fact


def moved_fact(statement: Statement) -> Proposition | None:
    """(orders, be down, )"""
    return _moved(statement, statement.actor[0], _NOMINAL) if statement.actor else None


def relation_facts(statement: Statement) -> Iterator[tuple[Proposition, list[Name]]]:
    """ "Corvane supplier Norvale" gives (Norvale, be supplier of, Corvane)."""
    for chunk in statement.chunks:
        for first, second in pairwise(chunk.names):
            between = (
                chunk.tokens[chunk.tokens.index(first.tokens[-1]) + 1 : chunk.tokens.index(second.tokens[0])]
                if second.tokens[0] in chunk.tokens and first.tokens[-1] in chunk.tokens
                else []
            )
            if first.kind == second.kind == COMPANY and 0 < len(between) < 4 and between[-1].word.lower in _RELATIONS:
                noun = between[-1]
                fact = Proposition("", f"be {noun.word.lower} of", _phrase([noun]), False, False, "stated", _NOMINAL)
                fact.actors, fact.objects = [_phrase(second.tokens)], [_phrase(first.tokens)]
                yield fact, [second, first]


def is_surely_company(name: Name, statement: Statement) -> bool:
    """Beside the parties of an event, a name is as often a product's or a person's."""
    if name.kind != COMPANY:
        return False
    heads = any(
        chunk.head in name.tokens and (chunk.side or chunk.opener in _BEFORE_COMPANY) for chunk in statement.chunks
    )
    return ends_like_company(name) or name.before_office or name.is_possessor or (heads and not statement.is_source)


def mention_fact(reading: Reading, name: Name) -> Proposition:
    """With no action at all: (Norvale, , ), and the rest of "Norvale on the road to recovery" as a modifier."""
    statement = reading.statement
    actor = _phrase(name.tokens)
    fact = Proposition("", "", actor, False, False, "stated", _MENTION)
    fact.actors = [actor]
    if not statement.fact and not reading.matches:
        before = [token for token in statement.tokens if token.index < actor.first.index]
        after = [
            token for token in statement.tokens if token.index > actor.last.index and token.word.kind != "possessive"
        ]
        fact.modifiers = [_phrase(tokens) for tokens in (before, after) if tokens]
    return fact


def _moved(statement: Statement, chunk: Chunk, confidence: float) -> Proposition | None:
    later = statement.after(chunk)
    if not later or later[0].opener not in ("up", "down"):
        return None
    first = later[0].tokens[0]
    word = next(
        token
        for token in reversed(statement.tokens)
        if token.word.lower == later[0].opener and token.index <= first.index
    )
    fact = Proposition("", f"be {word.word.lower}", Phrase(word, word, word), False, False, "stated", confidence)
    fact.actors, fact.objects = [_phrase(chunk.tokens)], [_phrase(later[0].tokens)] if first is not word else []
    fact.modifiers = _modifiers(
        [part for part in later[1:] if part.side == chunk.side or not statement.fact], statement
    )
    return fact


def _compound_start(trigger: Token, chunk: Chunk | None) -> Token:
    """The other words of a compound have no terms."""
    first = trigger
    for token in reversed(chunk.tokens[: chunk.tokens.index(trigger)] if chunk else []):
        if token.terms:
            break
        first = token
    return first


def _modifiers(chunks: list[Chunk], statement: Statement) -> list[Phrase]:
    by_index = {token.index: token for token in statement.tokens}
    phrases = []
    for chunk in chunks:
        opener = by_index.get(chunk.tokens[0].index - 1)
        has_opener = opener and opener.word.lower == chunk.opener != ","
        phrases.append(_phrase([opener, *chunk.tokens] if opener and has_opener else chunk.tokens))
    return phrases


def _overlaps(chunk: Chunk, phrases: list[Phrase]) -> bool:
    return any(phrase.last in chunk.tokens for phrase in phrases)


def _phrase(tokens: list[Token]) -> Phrase:
    return Phrase(tokens[-1], tokens[0], tokens[-1])
