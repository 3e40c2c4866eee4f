"""Events from ready-made (actor, action, object) triples. No parser is loaded."""

from kgevent.records import Event
from kgevent.text.actions import direction, read_action
from kgevent.text.generalise import action_class, noun_class


def event_from_triple(actor: str, action: str, object: str, hypernym_depth: int = 0) -> Event:
    """The event that a triple states, with roles by meaning: ("Y", "was bought by", "X") has the actor X."""
    verb, predicate, passive, negated, modality = read_action(action)
    modifiers: tuple[str, ...] = ()
    if passive:
        last_word = action.split()[-1].lower()
        if last_word != "by":
            modifiers = (object,) if object else ()
            actor, object = "", actor
        elif direction(predicate) and noun_class(object) in ("amount", "percent"):  # "increased by 5%"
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
        action_class=action_class(predicate, bool(object)),
        object_class=noun_class(object, hypernym_depth),
    )
