"""Events from ready-made (actor, action, object) triples. No parser is loaded."""

from kgevent.records import Event, worded_action
from kgevent.text.rules.actions import direction, read_action
from kgevent.text.rules.generalise import action_class, acts_on, noun_class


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
