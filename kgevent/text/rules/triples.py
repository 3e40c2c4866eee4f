"""Events from ready-made (actor, action, object) triples. No parser is loaded."""

from collections.abc import Sequence

from kgevent.records import Event, Span, worded_action
from kgevent.text.rules.actions import direction, read_action
from kgevent.text.rules.generalise import action_class, acts_on, noun_class
from kgevent.text.rules.stories import story
from kgevent.text.tokens.casing import repair_case
from kgevent.text.tokens.tokenizer import sentences
from kgevent.text.tokens.tree import Token


def event_from_triple(actor: str, action: str, object: str, hypernym_depth: int = 0) -> Event:
    """The event that a triple states, with roles by meaning: ("Y", "was bought by", "X") has the actor X."""
    verb, predicate, passive, negated, modality = read_action(action)
    modifiers: tuple[str, ...] = ()
    if passive:
        last_word = action.split()[-1].lower()
        if last_word != "by":
            modifiers = (object,) if object else ()
            actor, object = "", actor
        elif direction(predicate) and not acts_on(noun_class(object)):  # "increased by 5%"
            passive = False
        else:
            actor, object = object, actor
    return Event(
        actor=actor,
        action=action,
        object=object,
        verb=verb,
        predicate=predicate,
        voice="passive" if passive else "active",
        negated=negated,
        modality=modality,
        modifiers=modifiers,
        direction=direction(predicate, noun_class(object)),
        actor_class=noun_class(actor, hypernym_depth),
        action_class=action_class(predicate, acts_on(noun_class(object))),
        object_class=noun_class(object, hypernym_depth),
    )


def stated_triple(
    first: str, action: str, last: str, by_meaning: bool, negated: object = None, modality: object = None
) -> tuple[str, str, str]:
    """The fields of a record as a triple to be read from left to right.

    With `by_meaning`, `first` is the actor even if the action is passive. `negated` and `modality` are the record's
    own fields, and add what its action doesn't say.
    """
    read = read_action(action)
    is_negated = read.negated or str(negated).lower() in ("true", "1")
    mood = str(modality) if modality in ("planned", "possible") else read.modality
    event = event_from_triple(first, action, last)
    if by_meaning and last and event.voice == "passive":
        actor, object = first, last
        first, last = object, actor
        event = event_from_triple(first, action, last)
        if (event.actor, event.object) != (actor, object):  # no "by" names the actor, so no passive order can
            return actor, worded_action(read.predicate, is_negated, mood), object
    if (is_negated, mood) == (read.negated, read.modality):
        return first, action, last
    return event.actor, worded_action(event.predicate, is_negated, mood), event.object


def located_event(triple: Sequence[str], text: str, hypernym_depth: int) -> Event:
    """The triple's event with its story, and its spans in `text`, which holds the three parts in order."""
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
    actor, object, details = (_tokens(words) for words in (event.actor, event.object, " ".join(event.modifiers)))
    event.story = story(event, actor, object, details, _tokens(text))
    return event


def _tokens(words: str) -> list[Token]:
    tokens = [token for sentence in sentences(words) for token in sentence]
    if tokens:
        repair_case(tokens)
    return tokens
