"""The words of a headline that may be verbs, each scored in log-odds by the word and its neighbours."""

from dataclasses import dataclass

from kgevent.text import lexicon, wordlists
from kgevent.text.actions import CONTROL, INTRANSITIVE, SAYING, SELECTING
from kgevent.text.casing import LEGAL_FORMS
from kgevent.text.tree import Token
from kgevent.text.words import Word

IMPOSSIBLE = -99.0
_LEAST_SCORE = -3.5
_EDGE = Word("", "edge")
_ATTRIBUTIVE = wordlists.words("headlines", "attributive")
_LEAD_INS = wordlists.words("headlines", "lead_ins")
_POSSESSIVE_NAMES = wordlists.words("headlines", "possessive_names")
_TWO_OBJECTS = wordlists.words("verbs", "two_objects")
_NEVER_PASSIVE = INTRANSITIVE - wordlists.words("verbs", "mostly_transitive")
_UNITS = wordlists.words("nouns", "units", "scales")
_MONTHS = wordlists.words("nouns", "months")
_OPENS_OBJECT = ("determiner", "pronoun", "number", "adjective", "content")
_BEFORE_VERB = ("adverb", "negation")

# The evidence of the word before a finite verb, and of the word after any verb.
_AFTER = {"determiner": IMPOSSIBLE, "preposition": IMPOSSIBLE, "to": IMPOSSIBLE, "modal": -3.0, "auxiliary": -3.0}
_AFTER |= {"adjective": -3.0, "number": -1.5, "possessive": -5.0, "pronoun": 2.0, "particle": -1.5, "question": -1.0}
_BEFORE = {"determiner": 2.5, "pronoun": 2.0, "number": 1.5, "adjective": 1.2, "adverb": 0.5, "question": 0.5}
_BEFORE |= {"possessive": IMPOSSIBLE, "auxiliary": -4.0, "modal": -4.0, "negation": -1.0, "relative": -1.5}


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


def find_candidates(tokens: list[Token], capitals_mark_names: bool) -> list[Candidate]:
    words = [*(token.word for token in tokens), _EDGE, _EDGE]  # so that words[-1] is an edge too
    found = []
    at = 0
    while at < len(tokens):
        word = words[at]
        if word.kind in ("auxiliary", "modal", "to") or (word.lower == "'s" and words[at - 1].kind == "pronoun"):
            if (group := _verb_group(tokens, words, at, capitals_mark_names)) and group.score > _LEAST_SCORE:
                found.append(group)
                at = group.at
        elif word.verb and (word.kind == "content" or word.lower in ("near", "back")):
            name = -6.0 if capitals_mark_names and tokens[at].is_name and at else 0.0
            for candidate in _bare_verbs(tokens, words, at):
                candidate.score += name
                if candidate.score > _LEAST_SCORE:
                    found.append(candidate)
        at += 1
    return found


def _bare_verbs(tokens: list[Token], words: list[Word], at: int) -> list[Candidate]:
    word, start = words[at], at
    while start and words[start - 1].kind in _BEFORE_VERB:
        start -= 1
    score = word.verb_odds + _left_evidence(tokens, words, start - 1) + 0.7 * (start < at)
    if score < IMPOSSIBLE / 2:
        return []
    readings = []
    if word.form in ("s", "base"):
        readings.append(Candidate(start, at, word.form, score + _right_evidence(tokens, words, at)))
    elif word.form == "ing":
        readings.append(Candidate(start, at, "ing", score - 2.2 + _right_evidence(tokens, words, at)))
    following = words[at + 1]
    has_object = following.kind in _OPENS_OBJECT
    if word.lower in _ATTRIBUTIVE and following.kind in ("content", "adjective"):
        score -= 4.0
    if word.participle and word.verb not in _NEVER_PASSIVE:
        if not has_object:
            agent = 2.0 if following.lower == "by" else -2.0 if following.lower == "of" else 0.0
            readings.append(Candidate(start, at, "participle", score + agent - 0.5 * (word.form == "base"), True))
        elif word.verb in _TWO_OBJECTS or (word.verb in ("see", "find") and not word.verb == words[at + 1].verb):
            readings.append(Candidate(start, at, "participle", score - 0.3 * word.past, True))
    if word.past:
        unusual = 1.5 if has_object or word.verb in _NEVER_PASSIVE or word.verb in SAYING else 3.0
        readings.append(Candidate(start, at, "past", score - unusual + _right_evidence(tokens, words, at)))
    return readings


def _left_evidence(tokens: list[Token], words: list[Word], at: int) -> float:
    word = words[at]
    if word.kind == "content":
        if word.lower.rstrip(".") in LEGAL_FORMS:
            return 1.5
        return -0.7 if word.lower in _UNITS or word.lower in _MONTHS else 0.5 * tokens[at].is_name
    if word.kind == "possessive" and words[at - 1].lower in _POSSESSIVE_NAMES:
        return -0.5
    if word.kind == "adjective" and (tokens[at].is_name or (at and tokens[at - 1].is_name and not word.verb)):
        return -0.7  # "Norvale International"
    if word.kind == "determiner" and word.lower in ("this", "some", "all", "both", "these"):
        return -2.0
    return _AFTER.get(word.kind, 0.0)


def _right_evidence(tokens: list[Token], words: list[Word], at: int) -> float:
    verb, following = words[at].verb, words[at + 1]
    kind = following.kind
    if kind == "content":
        return 1.0 if tokens[at + 1].is_name else 0.0
    if verb in SAYING and kind in ("auxiliary", "modal", "relative", "to", "edge", "comma", "negation"):
        return 0.5 if verb == "say" or kind == "relative" else -1.5
    if kind in _BEFORE:
        return _BEFORE[kind]
    phrase = f"{verb} {following.lower}"
    if phrase in SELECTING:
        return 1.5
    if kind == "particle":
        moves = words[at + 2].kind == "number" and verb not in INTRANSITIVE  # "profit up 5 pct"
        return 2.0 if phrase in lexicon.verb_phrases() and not moves else 0.5 if verb in INTRANSITIVE else -1.0
    if kind == "to" and verb in CONTROL and words[at + 2].form == "base":
        return 1.5
    if following.lower == "of":
        return -5.0
    if kind == "preposition" and words[at + 2].kind == "number" and following.lower in ("over", "about", "around"):
        return 1.0
    return 0.0 if verb in INTRANSITIVE else -1.5 if kind in ("preposition", "to") else -2.5


def _verb_group(tokens: list[Token], words: list[Word], start: int, capitals_mark_names: bool) -> Candidate | None:
    """The auxiliaries from `start` with the verb that they lead to; or "be", "have" or "do" as the verb."""
    first = words[start]
    last = at = start
    while True:
        ahead = at + 1
        while words[ahead].kind in _BEFORE_VERB or words[ahead].lower in ("no", "all", "both"):
            ahead += 1
        if not _continues(words[at], words[ahead]):
            break
        last, at = at, ahead
        if words[at].kind != "auxiliary":
            break
    named = capitals_mark_names and at > start and tokens[at].is_name
    passive = words[last].verb == "be" and at > start and words[at].participle
    if first.kind == "to":
        if at == start or named:
            return None
        return Candidate(_lead_in(words, start), at, "to", _infinitive_score(tokens, words, start, at), passive)
    if first.kind == "modal" and (at == start or named or _is_noun_modal(tokens, words, start, at)):
        return None
    if first.form == "ing" or words[start - 1].kind in ("determiner", "preposition"):
        return Candidate(start, at, "ing", 0.0, passive) if words[start - 1].kind == "content" else None
    while start and words[start - 1].kind in _BEFORE_VERB:
        start -= 1
    return Candidate(start, at, "auxiliary", 6.0, passive)


def _continues(auxiliary: Word, following: Word) -> bool:
    if following.kind not in ("content", "auxiliary") and following.lower not in ("back", "like", "up"):
        return False
    if auxiliary.verb == "have":
        return following.participle or following.lower == "been"
    if auxiliary.verb == "be" or auxiliary.lower in ("'s", "'re", "'m"):
        return (following.participle or following.form == "ing") and following.verb_odds > -3
    return following.form == "base" or following.lower == "be"


def _is_noun_modal(tokens: list[Token], words: list[Word], start: int, at: int) -> bool:
    """ "May sales", "free will"."""
    if words[start - 1].kind in ("preposition", "determiner"):
        return True
    return words[start].lower == "may" and words[at].verb_odds + _right_evidence(tokens, words, at) < 0


def _infinitive_score(tokens: list[Token], words: list[Word], start: int, at: int) -> float:
    """After "to" a word is a verb far more often than elsewhere, but not in "rises to record" or "to power plants"."""
    if words[at].kind == "auxiliary":
        return 4.0
    before = words[start - 1]
    governed = 2.5 if before.verb in CONTROL else -2.0 if before.verb in INTRANSITIVE and before.verb_odds > 0 else 0.0
    return 2.0 + 0.6 * words[at].verb_odds + _right_evidence(tokens, words, at) + governed


def _lead_in(words: list[Word], start: int) -> int:
    """Where "unlikely to" or "in talks to" starts."""
    for length in (3, 2, 1):
        if start >= length and " ".join(word.lower for word in words[start - length : start]) in _LEAD_INS:
            start -= length
            break
    while start and words[start - 1].kind == "negation":
        start -= 1
    return start
