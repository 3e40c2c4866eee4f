"""Replace "it", "she" and "the company" with the noun that they stand for, where only one reading is likely."""

from kgevent.text import wordlists
from kgevent.text.arguments import Phrase
from kgevent.text.casing import LEGAL_FORMS
from kgevent.text.facts import Fact

_ORGANISATIONS = wordlists.words("nouns", "organisations")
_PEOPLE = wordlists.words("nouns", "people")
_RESOLVED = 0.95  # the share of its confidence that an event keeps


class References:
    """Follows one text, sentence by sentence."""

    def __init__(self) -> None:
        self._topic: Phrase | None = None  # the one organisation that the text was last about

    def resolve(self, facts: list[Fact]) -> None:
        names: list[Phrase] = []  # this sentence's speakers and subjects so far
        for fact in facts:
            slot = fact.objects if fact.passive else fact.actors
            if len(slot) == 1 and (antecedent := self._antecedent(slot[0], fact, names)):
                slot[0] = antecedent
                fact.confidence *= _RESOLVED
            names += [phrase for phrase in (fact.source, *slot) if phrase and _is_name(phrase)]
            if fact.source and (fact.source.head.word.lower == "it" or _is_organisation(fact.source)):
                fact.source = _sole_organisation(names) or (None if names else self._topic) or fact.source
        if names:
            self._topic = _sole_organisation(names)

    def _antecedent(self, phrase: Phrase, fact: Fact, names: list[Phrase]) -> Phrase | None:
        word = phrase.head.word.lower
        speaker = fact.source if fact.source and fact.source.last.end <= phrase.first.start else None
        if speaker and (speaker.head.word.kind == "pronoun" or _is_organisation(speaker)):
            is_topic = speaker.head.word.lower not in ("he", "she", "they", "i", "we")
            speaker = self._topic or (speaker if speaker.head.word.kind != "pronoun" else None) if is_topic else None
        if word in ("he", "she"):
            return speaker
        if word == "they":
            return speaker if speaker and speaker.head.word.plural else None
        if word == "it" and fact.verb != "be":  # "it is clear that" stands for nothing
            if speaker:
                return speaker if _can_be_it(speaker) else None
            return _sole_organisation(names) if fact.is_subordinate else None
        if _is_organisation(phrase):
            if speaker and _is_name(speaker) and not _may_be_person(speaker):
                return speaker
            return _sole_organisation(names) if names else self._topic
        return None


def _sole_organisation(names: list[Phrase]) -> Phrase | None:
    organisations = {name.head.word.lower: name for name in reversed(names) if not _may_be_person(name)}
    return next(iter(organisations.values())) if len(organisations) == 1 else None


def _is_name(phrase: Phrase) -> bool:
    return phrase.head.is_name and phrase.head.word.lower not in _PEOPLE


def _can_be_it(speaker: Phrase) -> bool:
    word = speaker.head.word
    return word.lower not in _PEOPLE and (speaker.head.is_name or not word.plural)


def _is_organisation(phrase: Phrase) -> bool:
    """As in "the company", or a bare "co"."""
    alone = phrase.last is phrase.head and phrase.head.index - phrase.first.index == (phrase.first.word.lower == "the")
    return alone and phrase.head.word.lower in _ORGANISATIONS


def _may_be_person(name: Phrase) -> bool:
    """Names whose last word is in no dictionary: "Ana Ruiz", but not "Norvale", "Norvale Steel" or "Norvale Corp"."""
    word = name.head.word
    if word.lower in LEGAL_FORMS:
        return False
    return bool(name.head.child("appos")) or (name.first is not name.head and not word.common)
