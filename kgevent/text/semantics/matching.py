"""Try the type rules on a statement. Each verb or noun takes the first rule that fits it."""

from typing import Final

from kgevent import tracing
from kgevent.records import Amount
from kgevent.text.semantics.definitions import Definitions, Rule
from kgevent.text.semantics.effects import betterment, change_of, excess
from kgevent.text.semantics.names import COMPANY, GUESS, MARKET, Name
from kgevent.text.semantics.parties import Scene, find_parties
from kgevent.text.semantics.statements import CHANGES, Chunk, Statement
from kgevent.text.tokens.tree import Token

_QUOTES: Final = {"price", "yield", "rate", "share"}
_CAUSES: Final = ("on", "as", "from")
_LEADS_TO: Final = (
    "for",
    "on",
    "over",
    "of",
    "about",
    "in",
    "to",
    "into",
    "from",
)  # "talks on a deal", "end of the probe"


class Match:
    def __init__(
        self, rule: Rule, scene: Scene, parties: list[tuple[str, Name]], direction: int | None, status: tuple[str, bool]
    ) -> None:
        self.rule, self.trigger, self.statement = rule, scene.trigger, scene.statement
        self.chunk = scene.chunk  # the trigger's phrase, if it is a noun
        self.parties, self.direction = parties, direction
        self.modality, self.negated = status
        self.amounts: list[Amount] = []


def find_matches(statement: Statement, sentence_terms: set[str], topic: list[Name], types: Definitions) -> list[Match]:
    """The verb's match comes first, and then those of the nouns."""
    triggers: list[tuple[Token, Chunk | None, list[int]]] = []
    if statement.fact:
        numbers = [number for term in statement.verb_terms for number in types.by_verb.get(term, ())]
        triggers.append((statement.fact.action.head, None, numbers))
    for chunk in statement.chunks:
        if not chunk.terms.isdisjoint(types.triggers):
            for token in reversed(chunk.tokens):  # the head first
                if not token.terms.isdisjoint(types.triggers):
                    numbers = [number for term in token.terms for number in types.by_noun.get(term, ())]
                    triggers.append((token, chunk, numbers))
    matches = []
    for trigger, phrase, numbers in triggers:
        if numbers:
            scene = Scene(statement, trigger, phrase, topic)
            terms = _Terms(scene, sentence_terms)
            for number in sorted(set(numbers)):
                if match := _match(types.rules[number], scene, terms, types):
                    matches.append(match)
                    break
    if tracing.notes is not None:
        tracing.notes.extend(matches)
    replaced = {type for match in matches for type in match.rule.replaces}
    return [match for match in matches if match.rule.type not in replaced or _stands_alone(match)]


def _stands_alone(match: Match) -> bool:
    """As "profit up 5%" does in "profit up 5% raises forecast", where the feed dropped a comma."""
    later = match.statement.after(match.chunk) if match.chunk and match.chunk.side == "actor" else []
    return bool(match.statement.fact and later) and later[0].opener in ("up", "down")


class _Terms:
    """The terms at each place that a condition can name, worked out when first asked for."""

    def __init__(self, scene: Scene, sentence_terms: set[str]) -> None:
        self._scene = scene
        self._known = {"sentence": sentence_terms}

    def at(self, place: str) -> set[str]:
        terms = self._known.get(place)
        if terms is None:
            terms = self._known[place] = self._collect(place)
        return terms

    def _collect(self, place: str) -> set[str]:
        statement, trigger, chunk = self._scene.statement, self._scene.trigger, self._scene.chunk
        terms: set[str] = set()
        if place == "verb":
            terms = statement.verb_terms
        elif place == "clause":
            terms = statement.verb_terms.union(*(part.terms for part in (*statement.actor, *statement.chunks)))
            terms.update(part.opener for part in statement.chunks)
        elif place == "foreground":  # the clause without its causes, which have directions of their own
            chunks = [
                part for part in statement.chunks if part.side or not (part.is_background or part.opener in _CAUSES)
            ]
            terms = {part.opener for part in chunks}.union(*(part.terms for part in chunks))
        elif place == "place" and chunk:
            terms = {chunk.side, chunk.opener, "background" if chunk.is_background else ""}
        elif place == "phrase" and chunk:
            terms = {*chunk.terms, CHANGES[change_of(trigger, chunk, statement)]}
            terms -= trigger.terms - {term for token in chunk.tokens if token is not trigger for term in token.terms}
            terms.update(["<head>"] * (trigger is chunk.head), [trigger.word.lower] * trigger.word.plural)
        elif place == "before" and chunk and (before := statement.before(chunk)):
            terms = before.terms
        elif chunks := self._scene.chunks_at(place):
            terms = {"<any>"}.union(*(part.terms for part in chunks[: 1 if place in ("actor", "object") else None]))
            head = chunks[0].head
            if head and head.name and head.name.kind in (COMPANY, GUESS):
                terms.add("<name>")
            elif head and ((head.name and head.name.kind == MARKET) or ("<market>" in terms and head.terms & _QUOTES)):
                terms.add("<quote>")
        return terms


def _match(rule: Rule, scene: Scene, terms: _Terms, types: Definitions) -> Match | None:
    for condition in rule.conditions:
        if not condition.holds(terms.at(condition.place)):
            return None
    parties = find_parties(rule, scene)
    if rule.needs and not any(role in rule.needs for role, _ in parties):
        return None
    return Match(rule, scene, parties, _direction(rule, scene, terms), _status(rule, scene, types))


def _direction(rule: Rule, scene: Scene, terms: _Terms) -> int | None:
    statement, trigger, chunk = scene.statement, scene.trigger, scene.chunk
    if rule.up or rule.down:
        near = chunk.terms if chunk else ()
        for found in (trigger.terms if chunk else (), terms.at("verb"), near, terms.at("foreground")):
            if sign := rule.down.isdisjoint(found) - rule.up.isdisjoint(found):
                return sign
    if not isinstance(rule.direction, str):
        return rule.direction
    if rule.direction == "exceeding":
        return excess(statement)
    if chunk is None:
        return statement.verb.change
    return (change_of if rule.direction == "more" else betterment)(trigger, chunk, statement)


def _status(rule: Rule, scene: Scene, types: Definitions) -> tuple[str, bool]:
    """A verb has its own modality and negation. A noun takes them from the words that govern it."""
    statement, trigger, chunk = scene.statement, scene.trigger, scene.chunk
    fact = statement.fact
    is_governed = fact is not None and (chunk is None or not chunk.is_background)
    modality, negated = (fact.modality, fact.negated) if fact and is_governed else ("stated", False)
    if fact and is_governed and any(verb.word.verb in types.seeking for verb in fact.verbs[1:]):
        modality = "possible"
    found = [rule.status] if rule.status else []
    if chunk and not rule.status:
        before = statement.before(chunk) if chunk.opener in _LEADS_TO else None
        words = (chunk.terms - trigger.terms) | (before.terms if before else set())
        words.update(token.word.verb for token in chunk.tokens[:1] if token.word.form == "ing")  # "considering"
        if chunk.side or (before and before.side):
            words |= statement.verb_terms
        found = [status for status, listed in types.statuses.items() if not listed.isdisjoint(words)]
        if rule.direction is not None and "negated" in found:  # a scrapped dividend is a cut, not a denial
            found.remove("negated")
        found = found or [rule.noun_status]
    if found[:1] == ["negated"]:
        negated, found = not negated, [*found[1:], "stated" if rule.status else rule.noun_status]
    is_firmer = not found or modality == "possible" or (modality == "planned" and found[0] == "stated")
    return modality if is_firmer else found[0], negated
