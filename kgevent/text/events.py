"""Turn a text's trees into event records: one for each fact that a verb states, and for what no verb carries."""

from collections.abc import Iterator
from itertools import chain, islice, product
from typing import Final

from kgevent.records import Amount, Event, Party, Span
from kgevent.text.rules.actions import direction
from kgevent.text.rules.arguments import Phrase
from kgevent.text.rules.facts import Proposition, find_facts
from kgevent.text.rules.generalise import action_class, acts_on, noun_class
from kgevent.text.rules.references import References
from kgevent.text.rules.stories import story
from kgevent.text.semantics.definitions import Definitions
from kgevent.text.semantics.matching import Match
from kgevent.text.semantics.names import COMPANY, TRADED, Name
from kgevent.text.semantics.reading import Reader, Reading, effect_on
from kgevent.text.semantics.verbless import is_surely_company, mention_fact, moved_fact, nominal_fact, relation_facts
from kgevent.text.tokens.cleaning import words_at
from kgevent.text.tokens.tree import Sentence, Token

Pair = tuple[Phrase | None, Phrase | None]  # an actor and an object
MOST_PAIRS: Final = 12  # of actor and object, for one verb
_ABSENT: list[Phrase | None] = [None]


def events_of(text: str, sentences: list[Sentence], hypernym_depth: int, types: Definitions) -> list[Event]:
    """The events of a parsed text. This uses the trees up."""
    writer, references = EventWriter(text, sentences, hypernym_depth, types), References()
    events: dict[tuple[int, str], Event] = {}
    for number, sentence in enumerate(sentences):
        facts = find_facts(sentence)
        references.resolve(facts)
        for event in writer.events(number, facts):
            events.setdefault((number, event.story), event)
    for sentence in sentences:
        for token in sentence:
            token.head = token.name = None  # with no cycles left, the tokens are freed at once
    return list(events.values())


class EventWriter:
    def __init__(self, text: str, sentences: list[Sentence], hypernym_depth: int, types: Definitions) -> None:
        self._text, self._sentences, self._depth = text, sentences, hypernym_depth
        self._sentence_of = {token: sentence for sentence in sentences for token in sentence}
        self._reader = Reader(text, self._sentence_of, types)
        self._named: set[Name] = set()  # those that are a party to some event

    def events(self, number: int, facts: list[Proposition]) -> list[Event]:
        """Of one sentence: those of its verbs, then those of its nouns, then one for any company still left out."""
        readings = self._reader.read(self._sentences[number], facts)
        matches = [(match, reading) for reading in readings for match in reading.matches]
        self._named.update(name for match, _ in matches for _, name in match.parties)
        events: list[Event] = []
        told: set[Match] = set()
        for fact in facts:
            for reading in (reading for reading in readings if reading.statement.fact is fact):
                events += self._verb_events(fact, number, reading, told)
        for match, reading in matches:
            if match not in told:
                fact = nominal_fact(match)
                events.append(
                    self._event(
                        fact, _pairs(fact)[0], number, self._typed_parties(match, reading), match.amounts, match
                    )
                )
        for reading in readings:
            for fact, names in relation_facts(reading.statement):
                self._named.update(names)
                parties = [self._reader.party(name, COMPANY, 0) for name in names]
                events.append(self._event(fact, _pairs(fact)[0], number, parties, []))
        for reading in readings:
            self._add_the_rest(events, number, reading)
        return events

    def _verb_events(self, fact: Proposition, number: int, reading: Reading, told: set[Match]) -> Iterator[Event]:
        """One for each pair of actor and object, with the type and the parties that are no other pair's."""
        typed: list[tuple[Match, list[Party]]] = []
        for pair in _pairs(fact):
            others = [phrase for phrase in (*fact.actors, *fact.objects) if phrase not in pair]
            for match in reading.matches:
                if _is_told_by(match, fact) and not _within(match.trigger.start, others):
                    parties = self._typed_parties(match, reading)
                    own = [party for party in parties if match.rule.together or not _within(party["span"][0], others)]
                    if (own or not typed) and (match, own) not in typed:
                        typed.append((match, own))
                        told.add(match)
                        yield self._event(fact, pair, number, own, match.amounts, match)
                        break
            else:
                parties = self._plain_parties([*reading.statement.names, *reading.effects], reading)
                own = [party for party in parties if not _within(party["span"][0], others)]
                yield self._event(fact, pair, number, own, reading.amounts)

    def _add_the_rest(self, events: list[Event], number: int, reading: Reading) -> None:
        """A bare move is an event. A company that is no party yet joins an untyped event, or gets one."""
        statement = reading.statement
        if statement.fact and self._named.issuperset(statement.names):
            return
        spans = [party["span"] for event in events for party in event.parties]
        left_out = [
            name
            for name in statement.names
            if name.kind in TRADED
            and name not in self._named
            and not any(start <= name.span[0] < end for start, end in spans)
        ]
        fact = None if statement.fact or reading.matches else moved_fact(statement)
        untyped = next((event for event in events if not event.type), None)
        if fact is None and untyped:
            untyped.parties = [*untyped.parties, *self._plain_parties(left_out, reading)]
            return
        if fact is None and (events or statement.is_source):
            left_out = [name for name in left_out if is_surely_company(name, statement)]
        if fact or any(name.kind == COMPANY or name in reading.effects for name in left_out):
            fact = fact or mention_fact(reading, left_out[0])
            parties = self._plain_parties(left_out or [*reading.effects], reading)
            events.append(
                self._event(fact, _pairs(fact)[0], number, parties, [] if statement.fact else reading.amounts)
            )

    def _typed_parties(self, match: Match, reading: Reading) -> list[Party]:
        return [self._reader.party(name, role, effect_on(name, role, match, reading)) for role, name in match.parties]

    def _plain_parties(self, names: list[Name], reading: Reading) -> list[Party]:
        names = [name for name in dict.fromkeys(names) if name.kind in TRADED]
        self._named.update(names)
        return [self._reader.party(name, name.kind, reading.effects.get(name, 0)) for name in names]

    def _event(
        self,
        fact: Proposition,
        pair: Pair,
        number: int,
        parties: list[Party],
        amounts: list[Amount],
        match: Match | None = None,
    ) -> Event:
        actor, object = pair
        actor_words, object_words = _repaired(self._tokens(actor)), _repaired(self._tokens(object))
        object_class = noun_class(object_words)
        moved = direction(fact.predicate, object_class)
        event = Event()  # compiled code passes keywords slowly
        event.actor, event.actor_span = self._words(actor), _span(actor)
        event.object, event.object_span = self._words(object), _span(object)
        if fact.predicate:
            event.action, event.action_span = self._words(fact.action), _span(fact.action)
        event.verb, event.predicate, event.negated = fact.verb, fact.predicate, fact.negated
        event.verb_modality, event.verb_direction = event.modality, event.direction = fact.modality, moved
        if match:
            event.type, event.modality = match.rule.type, match.modality
            event.direction = moved if match.direction is None else match.direction
        event.source = self._words(fact.source)
        event.modifiers = [self._words(modifier) for modifier in fact.modifiers]
        event.actor_class = noun_class(actor_words, self._depth)
        event.action_class = action_class(fact.predicate, acts_on(object_class))
        event.object_class = noun_class(object_words, self._depth) if self._depth else object_class
        event.confidence, event.sentence, event.parties = round(fact.confidence, 3), number, parties
        event.amounts = [amount.copy() for amount in amounts]  # "A and B pay $5" is two events
        if fact.passive:
            event.make_passive()
        details = [token for modifier in fact.modifiers for token in self._tokens(modifier)]
        context = chain.from_iterable(self._sentences[max(0, number - 1) : number + 1])
        event.story = story(event, self._tokens(actor), self._tokens(object), details, context)
        return event

    def _tokens(self, phrase: Phrase | None) -> list[Token]:
        return self._sentence_of[phrase.head][phrase.first.index : phrase.last.index + 1] if phrase else []

    def _words(self, phrase: Phrase | None) -> str:
        return words_at(self._text, phrase.first.start, phrase.last.end) if phrase else ""


def _is_told_by(match: Match, fact: Proposition) -> bool:
    """Whether the verb's own event can carry the type. "Rejects bid" can't: the bid is negated, and the verb is not."""
    return match.negated == fact.negated and not (match.chunk and match.chunk.is_background)


def _pairs(fact: Proposition) -> list[Pair]:
    if (
        any(modifier.head.word.lower == "respectively" for modifier in fact.modifiers)
        and len(fact.actors) == len(fact.objects) > 0
    ):
        return list(zip(fact.actors, fact.objects, strict=True))
    return list(islice(product(fact.actors or _ABSENT, fact.objects or _ABSENT), MOST_PAIRS))


def _within(offset: int, phrases: list[Phrase]) -> bool:
    return any(phrase.first.start <= offset < phrase.last.end for phrase in phrases)


def _span(phrase: Phrase | None) -> Span | None:
    return (phrase.first.start, phrase.last.end) if phrase else None


def _repaired(tokens: list[Token]) -> str:
    return " ".join([token.repaired for token in tokens])
