"""Fill a rule's roles with the names at the places that it lists."""

from typing import Final

from kgevent.text.lexicon import wordlists
from kgevent.text.semantics.definitions import THING, Rule
from kgevent.text.semantics.names import (
    COMMON_OPENERS,
    COMPANY,
    GROUPS,
    GUESS,
    NEVER,
    OFFICES,
    PERSON,
    Name,
    ends_like_company,
)
from kgevent.text.semantics.statements import Chunk, Statement
from kgevent.text.semantics.terms import PERIOD, YEAR, listed
from kgevent.text.tokens.tree import Token

_PORTIONS: Final = wordlists.words("names", "portions")
_TIMES: Final = {PERIOD, YEAR} | wordlists.words("nouns", "months", "weekdays")
_NOT_IN_NAMES: Final = (
    NEVER | COMMON_OPENERS | GROUPS | listed("nouns", "organisations", "people") | listed("wire", "sources")
)
_POSSESSIONS: Final = wordlists.words("names", "possessions")
_LISTING: Final = (",", "and", "&", "or", "nor")


class Scene:
    """A trigger word in its statement. `topic` is whom the text was last about."""

    def __init__(self, statement: Statement, trigger: Token, chunk: Chunk | None, topic: list[Name]) -> None:
        self.statement, self.trigger, self.chunk, self.topic = statement, trigger, chunk, topic

    def chunks_at(self, place: str) -> list[Chunk]:
        statement = self.statement
        if place in ("actor", "object"):
            return statement.actor if place == "actor" else statement.object
        if place == "phrase":
            return [self.chunk] if self.chunk else []
        if place == "clause":
            return [*statement.actor, *(chunk for chunk in statement.chunks if not chunk.is_background)]
        later = statement.after(self.chunk) if self.chunk else statement.chunks
        is_background = bool(self.chunk and self.chunk.is_background)
        return [
            chunk
            for chunk in later
            if chunk.opener == place and (is_background or not chunk.is_background or place == "from")
        ]


def find_parties(rule: Rule, scene: Scene) -> list[tuple[str, Name]]:
    """Roles are filled in the rule's order, and a name takes only one."""
    parties: list[tuple[str, Name]] = []
    for role, places in rule.parties.items():
        taken = {name for _, name in parties}
        for place in places:
            found = list(dict.fromkeys(_names_at(place, rule.kinds[role], scene, taken)))
            parties += [(role, name) for name in found]
            taken.update(found)
            if found and not rule.together:
                break
    if rule.needs and not any(role in rule.needs for role, _ in parties):
        role = next((role for role in rule.needs if "actor" in rule.parties.get(role, ())), "")
        if role and (subject := _opening_subject(scene)):
            parties.append((role, subject))
    return parties


def _opening_subject(scene: Scene) -> Name | None:
    """A short, singular subject that opens a headline is a name, even if no list knows it: "Crown castle prices"."""
    statement = scene.statement
    tokens = statement.actor[0].tokens if statement.fact and statement.actor else []
    if not 0 < len(tokens) < 4 or tokens[0].index or scene.trigger in tokens or tokens[-1].word.plural:
        return None
    is_plain = all(
        token.word.kind in ("content", "adjective", "number") and token.terms.isdisjoint(_NOT_IN_NAMES)
        for token in tokens
    )
    is_other = any(token.name for token in tokens)
    return Name(tokens, COMPANY) if is_plain and not is_other and not tokens[0].repaired.islower() else None


def _names_at(place: str, kinds: list[str], scene: Scene, taken: set[Name]) -> list[Name]:
    statement, trigger, chunk, topic = scene.statement, scene.trigger, scene.chunk, scene.topic
    if place.startswith("<"):
        groups = [[name for name in (*statement.names, *statement.source) if f"<{name.kind}>" == place]]
        if place == "<place>":  # "Japan's Norvale" only says where it is from
            groups = [
                [
                    name
                    for part in statement.chunks
                    if part.side != "actor" or len(part.names) == 1
                    for name in part.names
                    if name in groups[0] and not name.is_possessor and part.opener != "in"
                ]
            ]
        kinds = [place[1:-1]]
    elif place in ("source", "topic"):
        groups = [statement.source if place == "source" else topic]
    elif place in ("owner", "possessor"):
        names = [name for name in chunk.names if name.tokens[0].start < trigger.start] if chunk else []
        groups = [[name for name in names if name.is_possessor or (place == "owner" and name.kind != GUESS)]]
    elif place.endswith("'s"):
        groups = [[name for name in part.names if _owns(name, part)] for part in scene.chunks_at(place[:-2])]
    elif kinds[0] == THING:
        return _things(scene.chunks_at(place), scene, taken)
    elif kinds[0] == PERSON:
        return next(filter(None, (_people(part, place, taken) for part in scene.chunks_at(place))), [])
    else:
        groups = [
            [name for name in part.names if name.kind != GUESS or name.tokens == part.tokens]
            for part in scene.chunks_at(place)
        ]
    for names in groups:
        for kind in kinds:
            if found := [
                name for name in names if name.kind == (COMPANY if kind == THING else kind) and name not in taken
            ]:
                return _last_listed(found, statement)
    return []


def _owns(name: Name, chunk: Chunk) -> bool:
    """As Norvale does in "Norvale's mill" and in "Norvale chip assets"."""
    return name.is_possessor or bool(chunk.head and not chunk.head.name and chunk.head.word.lower in _POSSESSIONS)


def _last_listed(names: list[Name], statement: Statement) -> list[Name]:
    """The last name with those that are listed before it: both of "A and B", but only B of "A supplier B"."""
    words = {token.index: token.word.lower for token in statement.tokens}
    first = len(names) - 1
    while first and words.get(names[first - 1].tokens[-1].index + 1, ",") in _LISTING:
        first -= 1
    return names[first:]


def _things(chunks: list[Chunk], scene: Scene, taken: set[Name]) -> list[Name]:
    """The name that heads a phrase, the company of "a stake in Norvale", or else the whole phrase."""
    chunk = next((part for part in chunks if part.names or part.terms.isdisjoint(_TIMES)), None)
    if chunk is None:
        return []
    named = [name for name in chunk.names if name.kind in (COMPANY, GUESS) and name not in taken]
    head = chunk.head
    if head is None or not head.terms.isdisjoint(_PORTIONS):
        later = scene.statement.after(chunk)[:1]
        if later and later[0].opener in ("in", "of"):
            return _things(later, scene, taken)
        if (
            named
            or head is None
            or len(chunk.tokens) < 2
            or chunk.tokens[-2].word.kind != "content"
            or chunk.tokens[-2].in_figure
        ):
            return named[-1:]
    if head.name in named:
        return _last_listed(named, scene.statement)
    tokens = [token for token in chunk.tokens if token.start > scene.trigger.start or chunk is not scene.chunk]
    tokens = [token for token in tokens if token.start <= head.start]
    while tokens and (
        tokens[0].in_figure
        or tokens[0].word.kind in ("determiner", "preposition", "particle", "to")
        or _is_infinitive(tokens[0], chunk)
    ):
        tokens = tokens[1:]
    return [Name(tokens, THING)] if tokens and head.name not in taken else []


def _is_infinitive(token: Token, chunk: Chunk) -> bool:
    return chunk.opener == "to" and token is chunk.tokens[0] and token.word.form == "base" and not token.name


def _people(chunk: Chunk, place: str, taken: set[Name]) -> list[Name]:
    """Those named after an office; or else names that are no company's, as "Norvale" is in "Norvale chief"."""
    names = [name for name in chunk.names if name.kind in (PERSON, COMPANY, GUESS) and name not in taken]
    if people := [name for name in names if name.kind == PERSON]:
        return [name for name in names if name.tokens[0].start >= people[0].tokens[0].start and not name.before_office]
    names = [name for name in names if not name.is_possessor and not ends_like_company(name)]
    if place == "object" and len(names) == 1 and len(names[0].tokens) > 1:  # "names Ana Ruiz chairman"
        return names
    if len(names) > 1 and not chunk.terms.isdisjoint(OFFICES):  # "Ana Ruiz, former Norvale chief"
        return names[:1]
    return [name for name in names if not name.before_office]
