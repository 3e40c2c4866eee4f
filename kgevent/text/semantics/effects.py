"""Whether a statement is good or bad for each name in it: change, times whether more is good, times negation."""

from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.rules.actions import INTRANSITIVE
from kgevent.text.semantics.names import BODY, OUTLET, PERSON, PLACE, Name
from kgevent.text.semantics.polarity import polarity
from kgevent.text.semantics.statements import ACTOR, OBJECT, Chunk, Statement
from kgevent.text.tokens.tree import Token

_WAYS: Final = {"up": 1, "down": -1}
_OF: Final = ("of", "in", "to", "for", "on")  # "a rise in costs", "a boost to profit"
_CONCESSIONS: Final = ("despite", "but", "though", "although", "vs", "vs.", "versus", "from", "than")
_EXAMPLES: Final = ("like", "including", ",")
_BYSTANDERS: Final = (BODY, OUTLET, PERSON, PLACE)
_ADVISING: Final = wordlists.words("polarity", "advising")
_FLAT: Final = wordlists.words("polarity", "flat")
_LEVELS: Final = frozenset({"high", "low", "peak", "record", "highest", "lowest", "all-time high"})


def _acts_on(statement: Statement) -> bool:
    """Whether the verb has a real object: not in "falls 5%", "rises 20 points" or "falls to a low"."""
    head = statement.object[0].head if statement.object else None
    if head is None or statement.fact is None:
        return False
    first = statement.object[0]
    if (
        statement.fact.verb in INTRANSITIVE
        and not statement.verb.impact
        and (first.opener or (first.tokens[0].in_figure and statement.verb.change))
    ):
        return False
    return not any(token.in_figure for token in statement.object[0].tokens) or bool(
        polarity(head.terms).worth or head.name
    )


def change_of(noun: Token, chunk: Chunk, statement: Statement) -> int:
    """+1 if the statement says that there is more of this noun, and -1 if less."""
    verb = statement.verb
    is_moved = chunk.side == (OBJECT if _acts_on(statement) else ACTOR)
    if verb.change and is_moved and statement.fact and not chunk.opener:
        return verb.change
    for token in reversed(chunk.tokens):
        if token is not noun and not token.name and (change := polarity(token.terms).change):
            return change
    following, before = statement.after(chunk)[:2], statement.before(chunk)
    for other in following:
        if other.opener in _WAYS:
            return _WAYS[other.opener]
        if other.opener in ("to", "at") and other.head and other.head.terms & _LEVELS:  # "to a record"
            return polarity(other.head.terms).change
        if other.opener not in ("of", "for", "from", "in", "at"):
            break
    if before and before.head and chunk.opener in _OF and (change := polarity(before.head.terms).change):
        return change
    return verb.change if is_moved or (chunk.opener == "to" and not _acts_on(statement)) else 0


def betterment(noun: Token, chunk: Chunk, statement: Statement) -> int:
    """+1 if the statement says that this noun got better, as "costs fall" and "a strong quarter" do."""
    if change := change_of(noun, chunk, statement):
        worths = (
            polarity(token.terms).worth for token in reversed(chunk.tokens) if token is noun or _follows(token, noun)
        )
        return change * next(filter(None, worths), 1)
    verb = statement.verb
    if tone := _last_tone([token for token in chunk.tokens if token is not noun and _describes(token)]):
        return tone
    if chunk.side == OBJECT and verb.impact:
        return verb.impact
    return verb.tone if chunk.side == ACTOR and not statement.object else 0


def excess(statement: Statement) -> int:
    """+1 for "profit rises more than expected" and "profit falls less than expected"."""
    degree = -1 if any(token.word.lower == "less" for token in statement.tokens) else 1
    return degree * _sign(statement)[0] if statement.fact and statement.verb.change else _sign(statement)[0]


def _follows(token: Token, noun: Token) -> bool:
    """As "loss" does "net"."""
    return token.index == noun.index + 1 and not polarity(token.terms).change


def _describes(token: Token) -> bool:
    word = token.word
    return not token.name and (
        word.kind == "adjective"
        or word.form == "ing"
        or "-than-" in word.lower
        or bool(lexicon.uses(word.lower, "adjective"))
    )


def _last_tone(tokens: list[Token]) -> int:
    return next((tone for token in reversed(tokens) if (tone := polarity(token.terms).tone)), 0)


def _worth(chunks: list[Chunk]) -> int:
    """Whether more of this phrase is good: -1 for "costs", "a drop in sales" and "its lead in losses"."""
    for number, chunk in enumerate(chunks[:2]):
        for token in reversed(chunk.tokens):
            found = polarity(token.terms)
            if token.word.kind == "content" and not token.name and (found.worth or found.change):
                if found.change and token is chunk.head:
                    return found.change * (_worth_beside(token, chunks[number:]) or 1)
                if found.worth:
                    return found.worth
    return 0


def _worth_beside(word: Token, chunks: list[Chunk]) -> int:
    """The worth of what a word of change applies to: the rest of its phrase, or the next one's "in costs"."""
    tokens = [token for token in chunks[0].tokens if token is not word]
    if len(chunks) > 1 and chunks[1].opener in ("of", "in"):
        tokens = chunks[1].tokens + tokens
    return next((worth for token in reversed(tokens) if (worth := polarity(token.terms).worth)), 0)


def _value(chunks: list[Chunk]) -> int:
    """Whether what a phrase names is good: "higher costs" and "no approval" are not, and "profit" alone is neither."""
    chunk = chunks[0]
    if chunk.opener in _WAYS:
        return 0
    value = 0
    words = [(token, polarity(token.terms)) for token in chunk.tokens if not token.name or token.terms & _LEVELS]
    if len(chunks) > 1 and chunks[1].opener in _WAYS:
        value = _WAYS[chunks[1].opener] * (_worth([chunk]) or 1)
    for token, found in reversed(words):
        if (
            not value
            and found.change
            and (token.word.kind != "content" or token.word.form != "base" or token is chunk.head)
        ):
            value = found.change * (_worth_beside(token, chunks) or 1)
    value = value or next((found.tone for _, found in reversed(words) if found.tone), 0)
    return -value if "no" in chunk.terms or chunk.opener == "without" else value


def _first_value(chunks: list[Chunk]) -> int:
    """Of the first phrase that has one. What a statement concedes doesn't count."""
    for at, chunk in enumerate(chunks):
        if chunk.opener not in _CONCESSIONS and (value := _value(chunks[at:])):
            return value
    return 0


def _concerned(chunks: list[Chunk]) -> list[Name]:
    """The names of the first phrase that has any."""
    found = (
        [name for name in chunk.names if name.kind not in _BYSTANDERS] for chunk in chunks if not chunk.is_background
    )
    return next(filter(None, found), [])


def effects_of(statement: Statement, topic: list[Name]) -> dict[Name, int]:
    """The statement's sign falls on those whom it concerns, or else on `topic`. Others have their own phrase's sign."""
    value, names = _sign(statement)
    effects: dict[Name, int] = {}
    for at, chunk in enumerate(statement.chunks):
        if chunk.opener in _EXAMPLES and at and any(name in names for name in statement.chunks[at - 1].names):
            names = names + chunk.names
        elif chunk.names and not any(name in names for name in chunk.names):
            effects |= dict.fromkeys(chunk.names, _value(statement.chunks[at:]))
    effects |= dict.fromkeys(names or topic, value)
    return {name: effect for name, effect in effects.items() if effect}


def _sign(statement: Statement) -> tuple[int, list[Name]]:
    """Whether the statement is good or bad, and for whom."""
    verb, fact = statement.verb, statement.fact
    rest = [chunk for chunk in statement.chunks if not chunk.side]
    objects = statement.object + [chunk for chunk in rest if not fact or chunk.tokens[0].start > fact.action.head.start]
    actors, others = _concerned(statement.actor), _concerned(objects)
    value, names = 0, actors or others
    if verb.tone and not verb.change and statement.object and statement.object[0].opener and not verb.impact:
        value = verb.tone  # "struggles with growth"
    elif _acts_on(statement):
        owners = _concerned(statement.object)
        thing = _value(objects)
        if verb.undoes and thing:
            value, names = (
                -thing,
                owners or _concerned([c for c in rest if c.opener in ("against", "into", "on")]) or names,
            )
        elif verb.change and (worth := _worth(objects) or bool(owners)):
            value, names = verb.change * worth, others if owners or not actors or _is_about(objects) else actors
        elif verb.impact and not (thing and not owners):
            value, names = verb.impact, owners or names
        elif thing:
            value, names = thing, owners or (others if _is_about(objects) else names)
        elif not statement.actor or not _is_advice(statement):
            value = verb.tone
    elif verb.change:
        value = verb.change * (_worth(statement.actor) or 1)
    elif verb.undoes and statement.actor:
        value = -_value(statement.actor) or verb.tone
    else:
        value = verb.tone
    if not value and any(not chunk.terms.isdisjoint(_FLAT) for chunk in statement.chunks if not chunk.is_background):
        return 0, names
    value = value or _first_value(objects) or _first_value(statement.chunks)
    return -value if fact and fact.negated else value, names


def _is_advice(statement: Statement) -> bool:
    """ "Buy Norvale" is good for Norvale, but "Corvane buys steel" says nothing of Corvane."""
    return not statement.verb_terms.isdisjoint(_ADVISING)


def _is_about(objects: list[Chunk]) -> bool:
    """Whether the object is another's: "its target for Norvale", "a case against Norvale"."""
    return (
        len(objects) > 1
        and objects[1].opener in ("of", "on", "for", "against", "in")
        and bool(_concerned(objects[1:2]))
    )
