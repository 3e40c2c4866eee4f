"""Turn the facts of a text's trees into event records."""

import re
from itertools import islice, product

from kgevent.records import Event, Span
from kgevent.text.actions import direction
from kgevent.text.arguments import Phrase
from kgevent.text.facts import Fact, find_facts
from kgevent.text.generalise import action_class, noun_class
from kgevent.text.references import References
from kgevent.text.stories import story
from kgevent.text.tree import Sentence, Token

MOST_EVENTS_PER_FACT = 12
_OPENERS = {'"': '"', "”": "“", ")": "(", "'": "'", "’": "‘", "''": "``"}
_CLOSING = re.compile(r"""(?: (?=''|\)))?(''|["”)'’])""")


class EventWriter:
    """The events of one text."""

    def __init__(self, text: str, sentences: list[Sentence], hypernym_depth: int) -> None:
        self._text, self._sentences, self._depth = text, sentences, hypernym_depth
        self._sentence_of = {token: sentence for sentence in sentences for token in sentence}

    def events(self) -> list[Event]:
        events: dict[str, Event] = {}
        references = References()
        for number, sentence in enumerate(self._sentences):
            facts = find_facts(sentence)
            references.resolve(facts)
            for fact in facts:
                for actor, object in islice(product(fact.actors or [None], fact.objects or [None]), MOST_EVENTS_PER_FACT):
                    event = self._event(fact, actor, object, number)
                    events.setdefault(event.story, event)
        return list(events.values())

    def _event(self, fact: Fact, actor: Phrase | None, object: Phrase | None, number: int) -> Event:
        actor_tokens, object_tokens = self._tokens(actor), self._tokens(object)
        actor_words, object_words = _repaired(actor_tokens), _repaired(object_tokens)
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
            direction=direction(fact.predicate, noun_class(object_words)),
            actor_class=noun_class(actor_words, self._depth),
            action_class=action_class(fact.predicate, bool(object)),
            object_class=noun_class(object_words, self._depth),
            confidence=round(fact.confidence, 3),
            sentence=number,
            actor_span=self._span(actor),
            action_span=self._span(fact.action),
            object_span=self._span(object),
        )
        details = [token for modifier in fact.modifiers for token in self._tokens(modifier)]
        context = [token for sentence in self._sentences[max(0, number - 1) : number + 1] for token in sentence]
        event.story = story(event, actor_tokens, object_tokens, details, context)
        return event

    def _tokens(self, phrase: Phrase | None) -> list[Token]:
        return self._sentence_of[phrase.head][phrase.first.index : phrase.last.index + 1] if phrase else []

    def _words(self, phrase: Phrase | None) -> str:
        span = self._span(phrase)
        return self._text[span[0] : span[1]] if span else ""

    def _span(self, phrase: Phrase | None) -> Span | None:
        """The phrase's characters, with a quote or bracket that closes one opened inside it."""
        if phrase is None:
            return None
        text, start, end = self._text, phrase.first.start, phrase.last.end
        if closing := _CLOSING.match(text, end):
            mark = closing[1]
            end = closing.end() if f" {_OPENERS[mark]}" in text[start:end] and f"{mark} " not in text[start:end] else end
        return start, end


def _repaired(tokens: list[Token]) -> str:
    return " ".join([token.repaired for token in tokens])
