"""The words of a headline that may be verbs, with their auxiliaries, each scored in log-odds."""

from typing import Final

from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.words import Word
from kgevent.text.parsers.headline import weights
from kgevent.text.parsers.headline.evidence import OPENS_OBJECT, Evidence
from kgevent.text.rules.actions import ALSO_BASE_FORMS, CONTROL, INTRANSITIVE, SAYING, SELECTING, direction

ATTRIBUTIVE: Final = wordlists.words("headlines", "attributive")
OBJECTLESS: Final = wordlists.words("verbs", "objectless")
PAYING: Final = wordlists.words("verbs", "paying")
OBJECT_THEN_OF: Final = wordlists.words("verbs", "object_then_of")

_LEAST_SCORE: Final = -3.5  # of a reading that is worth searching
_LEAST_AFTER_MAY: Final = -1  # below it, the word after "may" is no verb, so "May" is the month
_LEAD_INS: Final = wordlists.words("headlines", "lead_ins")
_ING_ADJECTIVES: Final = wordlists.words("headlines", "ing_adjectives")
_TWO_OBJECTS: Final = wordlists.words("verbs", "two_objects")
_NEVER_PASSIVE: Final = INTRANSITIVE - wordlists.words("verbs", "mostly_transitive")
_ALSO_VERBS: Final = ("near", "back", "like", "up")  # function words
_CONTRACTING: Final = ("pronoun", "question")  # after these, "'s" is a verb
_WITHIN_GROUP: Final = ("no", "all", "both", "most", "more", "than")  # "has more than doubled"


class VerbGroup:
    """A verb at `at` with its auxiliaries from `start`.

    `form` is "s", "base" or "past" for a bare finite verb, else "auxiliary", "to", "ing" or "participle".
    """

    def __init__(self, start: int, at: int, form: str, score: float, passive: bool = False) -> None:
        self.start, self.at, self.form, self.score, self.passive = start, at, form, score, passive


def find_candidates(evidence: Evidence) -> list[VerbGroup]:
    words, found = evidence.words, []
    at = 0
    while at < len(evidence.tokens):
        word = words[at]
        if word.kind in ("auxiliary", "modal", "to") or (word.lower == "'s" and words[at - 1].kind in _CONTRACTING):
            if (group := _verb_group(evidence, at)) and group.score > _LEAST_SCORE:
                found.append(group)
                at = group.at
        elif word.form and (word.kind == "content" or word.lower in _ALSO_VERBS):
            found += [reading for reading in _bare_readings(evidence, at) if reading.score > _LEAST_SCORE]
        at += 1
    return found


def _bare_readings(evidence: Evidence, at: int) -> list[VerbGroup]:
    """A verb with no auxiliary may be finite, or a participle whose "is" the headline dropped."""
    word, following, third = evidence.words[at : at + 3]
    start = _adverbs_before(evidence.words, at)
    score = weights.OWN_ODDS * word.verb_odds + evidence.of_capital(at) + evidence.of_word_before(start)
    score += weights.AFTER_ADVERB * (start < at)
    describes = word.lower in ATTRIBUTIVE or (word.form == "ing" and word.verb in OBJECTLESS)
    if describes and following.kind in ("content", "adjective"):
        score += weights.ATTRIBUTIVE
    if score < 2 * _LEAST_SCORE:
        return []
    active_score = score + evidence.of_words_after(at)
    present_score = active_score + weights.BARE_GERUND * (word.form == "ing")
    readings = [] if word.form == "ed" else [VerbGroup(start, at, word.form, present_score)]
    is_active = (
        word.verb in _NEVER_PASSIVE
        or (following.kind == "particle" and third.kind in OPENS_OBJECT)
        or (word.past and f"{word.verb} {following.lower}" in SELECTING)
    )
    if word.participle and not is_active and (fit := _passive_fit(word, following)) is not None:
        readings.append(VerbGroup(start, at, "participle", score + fit, passive=True))
    if word.past or (word.participle and is_active):
        is_clear = is_active or following.kind in OPENS_OBJECT or word.verb in SAYING
        tense = weights.PAST_TENSE_CLEARLY_ACTIVE if is_clear else weights.PAST_TENSE
        readings.append(VerbGroup(start, at, "past", active_score + tense))
    return readings


def _passive_fit(word: Word, following: Word) -> float | None:
    if following.kind in OPENS_OBJECT:
        keeps_object = word.verb in _TWO_OBJECTS or word.lower in ("found", "caught")
        if not keeps_object and word.past:
            return None
        return weights.PASSIVE_WITH_SUM * (following.kind == "number" and word.verb in PAYING)
    if following.lower == "by":
        return weights.PASSIVE_WITH_AGENT
    if following.lower == "of":
        return weights.PASSIVE_BEFORE_OF * (word.verb not in OBJECT_THEN_OF)
    return weights.PASSIVE_LIKE_BASE_FORM * (word.form == "base")


def _adverbs_before(words: list[Word], at: int) -> int:
    if at > 2 and (words[at - 2].lower, words[at - 1].lower) == ("more", "than") and direction(words[at].verb):
        return at - 2  # "more than halves"
    while words[at - 1].kind in ("adverb", "negation") or (words[at - 1].lower, words[at].lower) == ("no", "longer"):
        at -= 1
    return at


def _verb_group(evidence: Evidence, start: int) -> VerbGroup | None:
    """The auxiliaries from `start` with the verb that they lead to; or "be", "have" or "do" as the verb."""
    words = evidence.words
    first, before = words[start], words[start - 1]
    last = at = start
    while at == start or words[at].kind == "auxiliary":
        ahead = at + 1
        while words[ahead].kind in ("adverb", "negation") or (
            words[ahead].lower in _WITHIN_GROUP and first.kind != "to"
        ):
            ahead += 1
        if not _continues(words[at], words[ahead], before):
            break
        last, at = at, ahead
    passive = at > start and words[at].participle and words[last].verb == "be"
    if first.kind == "to":
        if at == start or before.kind == "question":
            return None
        return VerbGroup(_lead_in(words, start), at, "to", _infinitive_score(evidence, start, at), passive)
    if first.kind == "modal" and (at == start or evidence.of_capital(at) or _is_noun(evidence, start, at)):
        return None
    if first.verb == "be" and before.lower in ("there", "here"):
        return None
    if first.form == "ing" or before.kind == "preposition":
        return VerbGroup(start, at, "ing", 0.0, passive) if before.kind == "content" else None
    asks = at == start and before.kind in ("edge", "question", "subordinator")
    score = weights.AUXILIARY_OF_QUESTION if asks else weights.AUXILIARY
    return VerbGroup(_adverbs_before(words, start), at, "auxiliary", score, passive)


def _continues(auxiliary: Word, following: Word, before: Word) -> bool:
    if following.kind not in ("content", "auxiliary") and following.lower not in _ALSO_VERBS:
        return False
    if auxiliary.verb == "have":
        return following.participle
    if auxiliary.verb == "be":
        return following.participle or (following.form == "ing" and following.lower not in _ING_ADJECTIVES)
    if auxiliary.kind == "to" and before.lower in ("close", "closer"):
        return following.form == "ing"
    return following.form == "base" or following.lower in ALSO_BASE_FORMS


def _is_noun(evidence: Evidence, modal: int, verb: int) -> bool:
    """As in "May sales" or "the will"."""
    words = evidence.words
    if words[modal - 1].kind in ("preposition", "determiner") and words[modal - 1].lower != "this":
        return True
    is_capitalised = modal > 0 and evidence.tokens[modal].repaired == "May"
    return words[modal].lower == "may" and (
        is_capitalised or words[verb].verb_odds + evidence.of_words_after(verb) < _LEAST_AFTER_MAY
    )


def _infinitive_score(evidence: Evidence, to: int, at: int) -> float:
    """After "to" a word is a verb far more often than elsewhere, but not in "rises to record"."""
    before, word = evidence.words[to - 1], evidence.words[at]
    if evidence.words[to + 1].kind == "auxiliary":
        return weights.INFINITIVE_WITH_AUXILIARY
    score = weights.INFINITIVE + weights.INFINITIVE_OWN_ODDS * word.verb_odds
    score = score + evidence.of_words_after(at) + evidence.of_capital(at)
    if before.verb in CONTROL or before.lower in _LEAD_INS or before.kind == "negation":
        return score + weights.INFINITIVE_AFTER_CONTROL
    if before.verb_odds > 0 and (before.verb in INTRANSITIVE or f"{before.verb} to" in SELECTING):
        return score + weights.INFINITIVE_MAY_BE_GOAL
    return score + weights.INFINITIVE_AFTER_NAME * (to > 0 and evidence.tokens[to - 1].is_name)


def _lead_in(words: list[Word], to: int) -> int:
    """Where "unlikely to", or "in talks with Brightwell to", starts."""
    ends = [to, *(at for at in range(max(0, to - 5), to) if words[at].lower == "with")]
    for end in ends:
        for start in range(max(0, end - 3), end):
            if " ".join([word.lower for word in words[start:end]]) in _LEAD_INS and (end == to or end - start > 1):
                return _adverbs_before(words, start)
    return to - (words[to - 1].kind == "negation")
