"""Turn the facts of a text's trees into event records."""

from itertools import chain, islice, product

from kgevent.records import Event, Span
from kgevent.text.rules.actions import direction
from kgevent.text.rules.arguments import Phrase
from kgevent.text.rules.facts import Proposition, find_facts
from kgevent.text.rules.generalise import action_class, acts_on, noun_class
from kgevent.text.rules.references import References
from kgevent.text.rules.stories import story
from kgevent.text.tokens.tree import Sentence, Token

MOST_PAIRS = 12  # of actor and object, for one verb
_ABSENT: list[Phrase | None] = [None]


def events_of(text: str, sentences: list[Sentence], hypernym_depth: int) -> list[Event]:
    """One event for each fact that the parsed text states. This uses the trees up."""
    events = _EventWriter(text, sentences, hypernym_depth).events()
    for sentence in sentences:
        for token in sentence:
            token.head = None  # with no cycles left, the tokens are freed at once
    return events


class _EventWriter:
    def __init__(self, text: str, sentences: list[Sentence], hypernym_depth: int) -> None:
        self._text, self._sentences, self._depth = text, sentences, hypernym_depth
        self._sentence_of = {token: sentence for sentence in sentences for token in sentence}

    def events(self) -> list[Event]:
        events: dict[tuple[int, str], Event] = {}
        references = References()
        for number, sentence in enumerate(self._sentences):
            facts = find_facts(sentence)
            references.resolve(facts)
            for fact in facts:
                for actor, object in islice(product(fact.actors or _ABSENT, fact.objects or _ABSENT), MOST_PAIRS):
                    event = self._event(fact, actor, object, number)
                    events.setdefault((number, event.story), event)
        return list(events.values())

    def _event(self, fact: Proposition, actor: Phrase | None, object: Phrase | None, number: int) -> Event:
        actor_tokens, object_tokens = self._tokens(actor), self._tokens(object)
        actor_words, object_words = _repaired(actor_tokens), _repaired(object_tokens)
        object_class = noun_class(object_words)
        event = Event(
            actor=self._words(actor),
            action=self._words(fact.action),
            object=self._words(object),
            verb=fact.verb,
            predicate=fact.predicate,
            voice="passive" if fact.passive else "active",
            negated=fact.negated,
            modality=fact.modality,
            source=self._words(fact.source),
            modifiers=[self._words(modifier) for modifier in fact.modifiers],
            direction=direction(fact.predicate, object_class),
            actor_class=noun_class(actor_words, self._depth),
            action_class=action_class(fact.predicate, acts_on(object_class)),
            object_class=noun_class(object_words, self._depth) if self._depth else object_class,
            confidence=round(fact.confidence, 3),
            sentence=number,
            actor_span=_span(actor),
            action_span=_span(fact.action),
            object_span=_span(object),
        )
        details = [token for modifier in fact.modifiers for token in self._tokens(modifier)]
        context = chain.from_iterable(self._sentences[max(0, number - 1) : number + 1])
        event.story = story(event, actor_tokens, object_tokens, details, context)
        return event

    def _tokens(self, phrase: Phrase | None) -> list[Token]:
        return self._sentence_of[phrase.head][phrase.first.index : phrase.last.index + 1] if phrase else []

    def _words(self, phrase: Phrase | None) -> str:
        return self._text[phrase.first.start : phrase.last.end] if phrase else ""


def _span(phrase: Phrase | None) -> Span | None:
    return (phrase.first.start, phrase.last.end) if phrase else None


def _repaired(tokens: list[Token]) -> str:
    return " ".join([token.repaired for token in tokens])
