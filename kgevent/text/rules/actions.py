"""What the words of an action say: its verb, voice, negation, modality and direction."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from kgevent.text import lexicon
from kgevent.text.lexicon import FUNCTION_WORDS, wordlists
from kgevent.text.lexicon.words import look_up

ALSO_BASE_FORMS: Final = wordlists.words("verbs", "also_base_forms")
CONTROL: Final = wordlists.labels("verbs", "control")
INTRANSITIVE: Final = wordlists.words("verbs", "intransitive")
SELECTING: Final = wordlists.words("verbs", "selecting")
SURELY_SAYING: Final = wordlists.words("verbs", "saying")
SAYING: Final = SURELY_SAYING | wordlists.words("verbs", "sometimes_saying")
ASKING: Final = wordlists.words("verbs", "asking")
CAUSING: Final = wordlists.words("verbs", "causing")
PURPOSES: Final = wordlists.words("headlines", "purposes")
NEGATIONS: Final = wordlists.words("grammar", "negations")
_MODALS: Final = wordlists.labels("grammar", "modals")
_DIRECTIONS, _NOUN_DIRECTIONS = (
    {word: sign for name, sign in (("up", 1), ("down", -1)) for word in wordlists.words(file, name)}
    for file in ("verbs", "nouns")
)
_PARTICLE_DIRECTIONS: Final = {"up": 1, "higher": 1, "down": -1, "lower": -1}
_MOVING: Final = wordlists.words("verbs", "moving")
_IDIOMS: Final = wordlists.words("verbs", "no_direction")
_SHOWING: Final = wordlists.words("verbs", "showing")
_WORD: Final = re.compile(r"[^\W_]+(?=n't)|n't|'?[^\W_]+(?:-[^\W_]+)*")


class Action(NamedTuple):
    verb: str
    predicate: str
    passive: bool
    negated: bool
    modality: str


def mood(before_verb: Sequence[str]) -> tuple[bool, str]:
    """Negation and modality from the lower-case words that lead up to a verb: "does not plan to"."""
    negated, modality, governed = False, "stated", False
    for word, following in zip(before_verb, (*before_verb[1:], ""), strict=False):
        if word in NEGATIONS or f"{word} {following}" in NEGATIONS:
            negated ^= following not in ("only", "just")
        elif control := CONTROL.get(lexicon.verb_lemma(word)):
            negated ^= control == "negated"
            governed = word not in FUNCTION_WORDS or following == "to"
            if modality != "possible" and control in ("planned", "possible"):
                modality = control
        elif word in _MODALS and modality != "possible" and not (word == "to" and governed):
            modality = _MODALS[word]
    return negated, modality


def direction(predicate: str, object_head: str = "") -> int:
    """+1 for a rise, -1 for a fall, else 0."""
    verb, *rest = predicate.split() or [""]
    if rest and rest[0] in _PARTICLE_DIRECTIONS and verb in _MOVING and f"{verb} {rest[0]}" not in _IDIOMS:
        return _PARTICLE_DIRECTIONS[rest[0]]
    if verb in _SHOWING:
        return _NOUN_DIRECTIONS.get(object_head, 0)
    return _DIRECTIONS.get(verb, 0)


@lru_cache(lexicon.CACHED_WORDS)
def read_action(text: str) -> Action:
    """Read an action that stands alone, such as "won't be bought by", with no parser."""
    words = _WORD.findall(text.lower().replace("’", "'"))
    if not words:
        return Action("", "", False, False, "stated")
    at = _main_verb(words)
    before, form, after = words[:at], words[at], words[at + 1 :]
    verb = lexicon.verb_lemma(form)
    negated, modality = mood(before)
    negated ^= any(word in NEGATIONS for word in after)
    auxiliaries = [lexicon.verb_lemma(word) for word in before if not _is_adverb(word)]
    by_agent = after[-1:] == ["by"]
    passive = look_up(form).participle and (by_agent or auxiliaries[-1:] in (["be"], ["get"]))
    after = [word for word in after if not _is_adverb(word)]
    if passive:
        after = after[:-1] if by_agent else [word for word in after if FUNCTION_WORDS.get(word) == "particle"]
    elif by_agent and direction(" ".join((verb, *after))):  # "rise by" an amount
        after.pop()
    return Action(verb, " ".join((verb, *after)), passive, negated, modality)


def _is_adverb(word: str) -> bool:
    return look_up(word).kind in ("adverb", "negation")


def _main_verb(words: list[str]) -> int:
    """Skip auxiliaries, adverbs and control verbs for as long as another verb follows."""
    verbs = [
        at
        for at, word in enumerate(words)
        if FUNCTION_WORDS.get(word, "auxiliary") == "auxiliary"
        and not _is_adverb(word)
        and word not in ("higher", "due", "able", "unable")
    ]
    for at, following in zip(verbs, verbs[1:], strict=False):
        lemma, next_lemma = lexicon.verb_lemma(words[at]), lexicon.verb_lemma(words[following])
        governs = lemma in CONTROL and ("to" in words[at:following] or words[following].endswith("ing"))
        helps = lemma in FUNCTION_WORDS or (lemma == "get" and next_lemma != words[following])
        has_noun = any(FUNCTION_WORDS.get(word) == "determiner" for word in words[at:following] if word != "no")
        if not ((governs or helps) and lexicon.uses(next_lemma, "verb")) or has_noun:
            return at
    return verbs[-1] if verbs else next((at for at, word in enumerate(words) if look_up(word).form), 0)  # "back out"
