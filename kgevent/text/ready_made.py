"""The whole event record of a ready-made triple. No parser is loaded."""

from collections.abc import Sequence
from dataclasses import replace

from kgevent.records import Event, Span
from kgevent.text.events import EventWriter
from kgevent.text.rules.arguments import Phrase
from kgevent.text.rules.facts import Proposition
from kgevent.text.rules.stories import story
from kgevent.text.rules.triples import event_from_triple
from kgevent.text.semantics.definitions import Definitions
from kgevent.text.tokens.casing import repair_case
from kgevent.text.tokens.tokenizer import sentences
from kgevent.text.tokens.tree import Sentence, Token, link_children


def located_event(triple: Sequence[str], text: str, hypernym_depth: int, types: Definitions) -> Event:
    """The triple's one event. `text` holds the three parts in order, and spans point into it."""
    first, action, last = triple
    event = event_from_triple(first, action, last, hypernym_depth)
    spans: list[Span | None] = []
    position = 0
    for part in triple:
        start = text.find(part, position) if part else -1
        spans.append((start, position := start + len(part)) if start >= 0 else None)
    event.action_span = spans[1]
    if event.voice == "passive":
        event.actor_span, event.object_span = spans[2] if event.actor else None, spans[0]
    else:
        event.actor_span, event.object_span = spans[0], spans[2]
    tokens = [token for sentence in sentences(text) for token in sentence]
    if tokens:
        repair_case(tokens)
    event = _typed(event, text, tokens, types)
    actor, object = _within(event.actor_span, tokens), _within(event.object_span, tokens)
    event.story = story(event, actor, object, _within(spans[2], tokens) if event.modifiers else [], tokens)
    return event


def _typed(event: Event, text: str, tokens: Sentence, types: Definitions) -> Event:
    """The event with the type, parties and amounts that its words would have in a headline."""
    action = _within(event.action_span, tokens)
    if not action:
        return event
    verb = next((token for token in reversed(action) if token.word.verb == event.verb), action[0])
    for token in tokens:
        if token is not verb:
            token.attach(verb, "prt" if token in action and token.word.kind == "particle" else "dep")
    link_children(tokens)
    phrase = Phrase(verb, action[0], action[-1])
    fact = Proposition(
        event.verb, event.predicate, phrase, event.voice == "passive", event.negated, event.modality, 1.0
    )
    fact.verbs = [verb]
    fact.actors, fact.objects = (
        [Phrase(slot[-1], slot[0], slot[-1])] if slot else []
        for slot in (_within(event.actor_span, tokens), _within(event.object_span, tokens))
    )
    read = EventWriter(text, [tokens], 0, types).events(0, [fact])[0]
    return replace(
        event,
        type=read.type,
        parties=read.parties,
        amounts=read.amounts,
        modality=read.modality,
        direction=read.direction if read.type else event.direction,
        verb_modality=event.modality,
        verb_direction=event.direction,
    )


def _within(span: Span | None, tokens: Sentence) -> list[Token]:
    return [token for token in tokens if span and span[0] <= token.start < span[1]]
