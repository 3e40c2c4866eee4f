"""Replace "it", "she" and "the company" with the noun that they stand for, where only one reading is likely."""

from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.rules.arguments import Phrase
from kgevent.text.rules.facts import Proposition
from kgevent.text.tokens.casing import LEGAL_FORMS

_ORGANISATIONS: Final = wordlists.words("nouns", "organisations")
_PEOPLE: Final = wordlists.words("nouns", "people")
_RESOLVED: Final = 0.95  # the share of its confidence that an event keeps


class References:
    """Follows one text, sentence by sentence."""

    def __init__(self) -> None:
        self._topic: Phrase | None = None  # the one company that the text was last about

    def resolve(self, facts: list[Proposition]) -> None:
        names: list[Phrase] = []  # this sentence's speakers and subjects so far
        for fact in facts:
            slot = fact.objects if fact.passive else fact.actors
            if len(slot) == 1 and (antecedent := self._antecedent(slot[0], fact, names)):
                slot[0] = antecedent
                fact.confidence *= _RESOLVED
            names += [phrase for phrase in (fact.source, *slot) if phrase and _is_name(phrase)]
            if fact.source and (fact.source.head.word.lower == "it" or _is_organisation(fact.source)):
                fact.source = _sole_company(names) or (None if names else self._topic) or fact.source
        if names:
            self._topic = _sole_company(names)

    def _antecedent(self, phrase: Phrase, fact: Proposition, names: list[Phrase]) -> Phrase | None:
        word = phrase.head.word.lower
        speaker = self._earlier_speaker(phrase, fact)
        if word in ("he", "she"):
            return speaker if speaker and _can_be_he_or_she(speaker) else None
        if word == "they":
            return speaker if speaker and speaker.head.word.plural else None
        if word == "it" and fact.verb != "be":  # "it is clear that" stands for nothing
            if speaker:
                return speaker if _can_be_it(speaker) else None
            return _sole_company(names) if fact.is_subordinate else None
        if _is_organisation(phrase):
            names = [*names, speaker] if speaker and _is_name(speaker) and not _may_be_person(speaker) else names
            return _sole_company(names) if names else self._topic
        return None

    def _earlier_speaker(self, phrase: Phrase, fact: Proposition) -> Phrase | None:
        speaker = fact.source
        if speaker is None or speaker.last.end > phrase.first.start:
            return None
        if _is_organisation(speaker) or speaker.head.word.lower == "it":
            speaker = self._topic or speaker
        return None if speaker.head.word.kind == "pronoun" else speaker


def _sole_company(names: list[Phrase]) -> Phrase | None:
    """WordNet's names are places, agencies and the famous, and hardly ever companies."""
    others = {name.head.word.lower: name for name in reversed(names) if not _may_be_person(name)}
    if len(others) != 1:
        return None
    ((word, name),) = others.items()
    return name if word in LEGAL_FORMS or not lexicon.uses(word, "name") else None


def _can_be_he_or_she(speaker: Phrase) -> bool:
    word = speaker.head.word
    return word.lower in _PEOPLE or (speaker.head.is_name and word.lower not in LEGAL_FORMS)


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
