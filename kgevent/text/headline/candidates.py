"""The words of a headline that may be verbs, each scored in log-odds by the word and its neighbours."""

from dataclasses import dataclass

from kgevent.text import lexicon, wordlists
from kgevent.text.actions import CONTROL, INTRANSITIVE, SAYING, SELECTING
from kgevent.text.casing import LEGAL_FORMS
from kgevent.text.tree import Token
from kgevent.text.words import Word

IMPOSSIBLE = -99.0
OPENS_OBJECT = ("determiner", "pronoun", "number", "adjective", "content")

_LEAST_SCORE = -3.5
_EDGE = Word("", "edge")
_ATTRIBUTIVE = wordlists.words("headlines", "attributive")
_LEAD_INS = wordlists.words("headlines", "lead_ins")
_POSSESSIVE_NAMES = wordlists.words("headlines", "possessive_names")
_TWO_OBJECTS = wordlists.words("verbs", "two_objects")
_NEVER_PASSIVE = INTRANSITIVE - wordlists.words("verbs", "mostly_transitive")
_ING_ADJECTIVES = wordlists.words("headlines", "ing_adjectives")
_TAKE_OF = wordlists.words("verbs", "object_then_of")
_COLLOCATIONS = wordlists.words("headlines", "collocations")
_MEASURES = wordlists.words("nouns", "units", "scales", "months")
_BEFORE_VERB = ("adverb", "negation")

# What a kind of word says of a verb that comes after it, and of one that comes before it.
_VERB_AFTER = {
    **dict.fromkeys(("determiner", "preposition", "to"), IMPOSSIBLE),
    "possessive": -5.0,
    "modal": -3.0,
    "auxiliary": -3.0,
    "adjective": -3.0,
    "number": -1.5,
    "particle": -1.5,
    "question": -1.0,
    "pronoun": 2.0,
}
_VERB_BEFORE = {
    "possessive": IMPOSSIBLE,
    "auxiliary": -4.0,
    "modal": -4.0,
    "relative": -1.5,
    "negation": -1.0,
    "question": 0.5,
    "adverb": 0.5,
    "adjective": 1.2,
    "number": 1.5,
    "pronoun": 2.0,
    "determiner": 2.5,
}


@dataclass(slots=True)
class Candidate:
    """A verb at `at` with its auxiliaries from `start`.

    `form` is "s", "base" or "past" for a bare finite verb, else "auxiliary", "to", "ing" or "participle".
    """

    start: int
    at: int
    form: str
    score: float
    passive: bool = False


class CandidateFinder:
    """`name_penalty` is how much a capital letter counts against a verb: nothing in Title Case."""

    def __init__(self, tokens: list[Token], name_penalty: float) -> None:
        self._tokens, self._name_penalty = tokens, name_penalty
        self._words = [*(token.word for token in tokens), _EDGE, _EDGE]  # so that [-1] is an edge too

    def find(self) -> list[Candidate]:
        words, found = self._words, []
        at = 0
        while at < len(self._tokens):
            word = words[at]
            if word.kind in ("auxiliary", "modal", "to") or (word.lower == "'s" and words[at - 1].kind == "pronoun"):
                if (group := self._verb_group(at)) and group.score > _LEAST_SCORE:
                    found.append(group)
                    at = group.at
            elif word.verb and (word.kind == "content" or word.lower in ("near", "back", "like")):
                found += [reading for reading in self._bare_readings(at) if reading.score > _LEAST_SCORE]
            at += 1
        return found

    def _bare_readings(self, at: int) -> list[Candidate]:
        """A verb with no auxiliary may be finite, or a participle whose "is" the headline dropped."""
        word, start = self._words[at], self._adverbs_before(at)
        score = word.verb_odds + self._left_evidence(start - 1) + 0.7 * (start < at) - self._capital(at)
        if score < 2 * _LEAST_SCORE:
            return []
        readings = []
        if word.form in ("s", "base"):
            readings.append(Candidate(start, at, word.form, score + self._right_evidence(at)))
        elif word.form == "ing":
            readings.append(Candidate(start, at, "ing", score - 2.0 + self._right_evidence(at)))
        following = self._words[at + 1]
        if word.lower in _ATTRIBUTIVE and following.kind in ("content", "adjective"):
            score -= 5.0
        has_object = following.kind == "particle" and self._words[at + 2].kind in OPENS_OBJECT
        active = (
            word.verb in _NEVER_PASSIVE or has_object or (word.past and f"{word.verb} {following.lower}" in SELECTING)
        )
        if word.participle and not active and (evidence := self._passive_evidence(word, following)) is not None:
            readings.append(Candidate(start, at, "participle", score + evidence, passive=True))
        if word.past or (word.participle and active):
            unusual = 1.2 if active or following.kind in OPENS_OBJECT or word.verb in SAYING else 3.0
            readings.append(Candidate(start, at, "past", score - unusual + self._right_evidence(at)))
        return readings

    @staticmethod
    def _passive_evidence(word: Word, following: Word) -> float | None:
        if following.kind in OPENS_OBJECT:
            keeps_object = word.verb in _TWO_OBJECTS or word.lower in ("seen", "found", "caught")
            return 0.0 if keeps_object or not word.past else None
        if following.lower == "by":
            return 2.0
        if following.lower == "of":
            return 0.0 if word.verb in _TAKE_OF else -3.0
        return -1.5 if word.form == "base" else 0.0

    def _capital(self, at: int) -> float:
        token = self._tokens[at]
        opens_quotation = token.start > self._tokens[at - 1].end + 1
        return self._name_penalty if at and token.is_name and not opens_quotation else 0.0

    def _adverbs_before(self, at: int) -> int:
        words = self._words
        while words[at - 1].kind in _BEFORE_VERB or (words[at - 1].lower, words[at].lower) == ("no", "longer"):
            at -= 1
        return at

    def _left_evidence(self, at: int) -> float:
        word, tokens = self._words[at], self._tokens
        if word.kind == "content":
            if word.lower in LEGAL_FORMS:
                return 1.5
            return -0.7 if word.lower in _MEASURES else 0.5 * tokens[at].is_name
        if word.kind == "possessive" and (word.lower != "'s" or self._words[at - 1].lower in _POSSESSIVE_NAMES):
            return -0.5 if word.lower == "'s" else -4.0
        if word.kind == "adjective" and (tokens[at].is_name or (at and self._words[at - 1].kind == "content")):
            return -0.5 if tokens[at].is_name else -1.5  # "Norvale International", "top official"
        if word.lower in ("this", "some", "all", "both", "these"):
            return -2.0
        return _VERB_AFTER.get(word.kind, 0.0)

    def _right_evidence(self, at: int) -> float:
        word, following, third = self._words[at : at + 3]
        verb, kind = word.verb, following.kind
        if f"{verb} {following.lower}" in _COLLOCATIONS:
            return 3.0
        if kind == "content":
            return -5.0 if following.lower in LEGAL_FORMS and following.lower != "co" else self._tokens[at + 1].is_name
        if verb in SAYING and kind in ("auxiliary", "modal", "relative", "edge", "comma", "negation"):
            return 0.5 if verb == "say" or kind == "relative" else -1.5
        if kind in _VERB_BEFORE:
            return _VERB_BEFORE[kind]
        phrase = f"{verb} {following.lower}"
        if phrase in SELECTING:
            return 1.5
        if kind == "particle":
            is_quote = third.kind == "number" and verb not in INTRANSITIVE  # "profit up 5 pct"
            return 2.0 if phrase in lexicon.verb_phrases() and not is_quote else 0.5 if verb in INTRANSITIVE else -1.0
        if kind == "to" and verb in CONTROL and third.form == "base":
            return 1.5
        if kind == "conjunction" and third.form == word.form and third.verb_odds > 0:  # "amends and extends"
            return 0.0
        if following.lower == "of":
            return -5.0
        if third.kind == "number" and following.lower in ("over", "about", "around", "by"):
            return 1.0
        return 0.0 if verb in INTRANSITIVE else -1.5 if kind in ("preposition", "to") else -2.5

    def _verb_group(self, start: int) -> Candidate | None:
        """The auxiliaries from `start` with the verb that they lead to; or "be", "have" or "do" as the verb."""
        words = self._words
        first, before = words[start], words[start - 1]
        last = at = start
        while at == start or words[at].kind == "auxiliary":
            ahead = at + 1
            while words[ahead].kind in _BEFORE_VERB or words[ahead].lower in ("no", "all", "both", "most"):
                ahead += 1
            if not _continues(words[at], words[ahead]):
                break
            last, at = at, ahead
        passive = at > start and words[at].participle and (words[last].verb == "be" or words[last].lower == "'re")
        if first.kind == "to":
            if at == start or before.kind == "question":
                return None
            return Candidate(self._lead_in(start), at, "to", self._infinitive_score(start, at), passive)
        if first.kind == "modal" and (at == start or self._capital(at) or self._is_noun(start, at)):
            return None
        if first.form == "ing" or before.kind == "preposition":
            return Candidate(start, at, "ing", 0.0, passive) if before.kind == "content" else None
        asks = at == start and before.kind in ("edge", "question", "subordinator")  # its verb may follow the subject
        return Candidate(self._adverbs_before(start), at, "auxiliary", 0.5 if asks else 6.0, passive)

    def _is_noun(self, modal: int, verb: int) -> bool:
        """As in "May sales" or "the will"."""
        words = self._words
        if words[modal - 1].kind in ("preposition", "determiner") and words[modal - 1].lower != "this":
            return True
        return words[modal].lower == "may" and words[verb].verb_odds + self._right_evidence(verb) < -1

    def _infinitive_score(self, to: int, at: int) -> float:
        """After "to" a word is a verb far more often than elsewhere, but not in "rises to record"."""
        before, word = self._words[to - 1], self._words[at]
        if self._words[to + 1].kind == "auxiliary":
            return 4.0
        score = 2.0 + 0.6 * word.verb_odds + self._right_evidence(at) - self._capital(at)
        if before.verb in CONTROL or before.lower in _LEAD_INS or before.kind == "negation":
            return score + 2.5
        if before.verb_odds > 0 and (before.verb in INTRANSITIVE or f"{before.verb} to" in SELECTING):
            return score - 2.0
        return score + (to > 0 and self._tokens[to - 1].is_name)

    def _lead_in(self, to: int) -> int:
        """Where "unlikely to", or "in talks with Brightwell to", starts."""
        words = self._words
        ends = [to, *(at for at in range(max(0, to - 5), to) if words[at].lower == "with")]
        for end in ends:
            for start in range(max(0, end - 3), end):
                if " ".join([word.lower for word in words[start:end]]) in _LEAD_INS and (end == to or end - start > 1):
                    return self._adverbs_before(start)
        return to - (words[to - 1].kind == "negation")


def _continues(auxiliary: Word, following: Word) -> bool:
    if following.kind not in ("content", "auxiliary") and following.lower not in ("back", "like", "up"):
        return False
    if auxiliary.verb == "have" or auxiliary.lower == "'ve":
        return following.participle
    if auxiliary.verb == "be" or auxiliary.lower in ("'s", "'re", "'m"):
        return following.participle or (following.form == "ing" and following.lower not in _ING_ADJECTIVES)
    return following.form == "base"
