"""Replace "it", "she" and "the company" with a name, where only one reading is likely."""

from kgevent.text import wordlists
from kgevent.text.arguments import Phrase
from kgevent.text.facts import Fact

_ORGANISATIONS = wordlists.words("nouns", "organisations")
_PEOPLE = wordlists.words("nouns", "people")
_RESOLVED = 0.95  # the confidence that a resolved reference keeps


class References:
    """Follows one text, sentence by sentence."""

    def __init__(self) -> None:
        self._topic: Phrase | None = None  # the name that the last sentence was about, if it had no rival

    def resolve(self, facts: list[Fact]) -> None:
        subjects = []
        for fact in facts:
            if fact.source and self._topic and _is_organisation(fact.source):
                fact.source = self._topic
            slot = fact.objects if fact.passive else fact.actors
            if len(slot) == 1 and (name := self._antecedent(slot[0], fact)):
                slot[0] = name
                fact.confidence *= _RESOLVED
            subjects += [phrase for phrase in (fact.source, *slot) if phrase and _is_name(phrase)]
        if subjects:
            self._topic = subjects[0] if len({phrase.head.word.lower for phrase in subjects}) == 1 else None

    def _antecedent(self, phrase: Phrase, fact: Fact) -> Phrase | None:
        word = phrase.head.word.lower
        speaker = fact.source if fact.source and fact.source.last.end <= phrase.first.start else None
        if word in ("he", "she"):
            return speaker if speaker and speaker.head.word.kind != "pronoun" else None
        if word == "it" and fact.verb != "be":
            return speaker if speaker and _can_be_it(speaker) else None
        if _is_organisation(phrase):
            if speaker and _is_name(speaker):
                return None if _may_be_person(speaker) else speaker
            return self._topic if self._topic and not _may_be_person(self._topic) else None
        return None


def _is_name(phrase: Phrase) -> bool:
    return phrase.head.is_name and phrase.head.word.lower not in _PEOPLE


def _can_be_it(speaker: Phrase) -> bool:
    word = speaker.head.word
    return word.kind != "pronoun" and word.lower not in _PEOPLE and (speaker.head.is_name or not word.plural)


def _is_organisation(phrase: Phrase) -> bool:
    """ "the company", or a bare "co"."""
    alone = phrase.last is phrase.head and phrase.head.index - phrase.first.index == (phrase.first.word.lower == "the")
    return alone and phrase.head.word.lower in _ORGANISATIONS


def _may_be_person(name: Phrase) -> bool:
    """Two or more words, the last of which is in no dictionary: "Ana Ruiz", but not "Norvale" or "Norvale Corp"."""
    is_legal_form = name.head.word.lower.rstrip(".") in wordlists.words("nouns", "legal_forms")
    return name.first is not name.head and not is_legal_form and not name.head.word.common or bool(name.head.child("appos"))
