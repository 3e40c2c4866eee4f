"""What can be known of a word without its context."""

import math
from dataclasses import dataclass, field
from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon import uses, wordlists
from kgevent.text.lexicon.memo import remembered

# Levels of `Word.verb_odds`, as the rules ask for them.
USUALLY_VERB: Final = 1.5
LIKELY_VERB: Final = 2.0
NEARLY_SURE_VERB: Final = 2.5
SURE_VERB: Final = 3.0
# Odds for words that headlines.toml doesn't list, from WordNet's counts of their uses.
_ONLY_A_VERB: Final = 4.0
_VERB_OR_NAME: Final = 1.0
_SELDOM_A_VERB: Final = -3.0
_HARDLY_A_VERB: Final = -4.0
# The second is added to the listed odds of a verb's plain form.
_LEAST_FOR_PAST: Final = -1.0
_INFLECTION: Final = -1.0
_PRIOR_USES: Final = 0.3
_SLOPE: Final = 1.2
_HEADLINE_BIAS: Final = -0.7

_MARKS: Final = wordlists.labels("grammar", "marks")
_NUMBER_WORDS: Final = wordlists.words("nouns", "number_words", "currencies")
_PLURALS: Final = wordlists.words("nouns", "unmarked_plurals")
_ADJECTIVES: Final = wordlists.words("grammar", "adjectives")
_ADVERBS: Final = wordlists.words("grammar", "adverbs")
_VERB_ODDS: Final = {verb: float(odds) for verb, odds in wordlists.labels("headlines", "verb_odds").items()}
_PAST_ONLY: Final = wordlists.words("verbs", "past_only")
_PARTICIPLE_ONLY: Final = wordlists.words("verbs", "participle_only")
_UNCHANGING: Final = wordlists.words("verbs", "unchanging")


@dataclass(frozen=True, slots=True)
class Word:
    lower: str
    kind: str  # a class of function word or of mark, "number", "adjective", "adverb" or "content"
    common: bool = True  # in the dictionary as more than a name
    plural: bool = False
    verb: str = ""  # the lemma, if this can be a verb
    form: str = ""  # of the verb: "base", "s", "ing" or "ed"
    past: bool = False
    participle: bool = False
    verb_odds: float = 0.0  # log-odds that, in a headline, it is a verb
    has_number: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "has_number", self.kind == "number" or any(map(str.isdigit, self.lower)))


@remembered
def look_up(text: str) -> Word:
    lower = text.lower()
    if lower in _MARKS:
        return Word(lower, _MARKS[lower], verb="be" if lower == "'s" else "")
    if lower in _NUMBER_WORDS or lower[-1] in "$£€¥₹%" or lower.lstrip("+-.")[:1].isdigit():
        return Word(lower, "adjective" if "-" in lower[1:] and lower[-1].isalpha() else "number")
    if not any(map(str.isalnum, lower)) and lower not in lexicon.FUNCTION_WORDS:
        return Word(lower, "symbol")
    if lower[0] in "#@$":
        return Word(lower.removeprefix("#"), "content", common=lower[0] == "#" and lexicon.is_common_word(lower[1:]))
    noun = lexicon.noun_lemma(lower.rpartition("-")[2])
    plural = lower in _PLURALS or not lower.endswith(noun) or lower.endswith("men")
    kind = lexicon.FUNCTION_WORDS.get(lower) or _content_kind(lower)
    common = lexicon.is_common_word(lower.rpartition("-")[2])
    verb = lexicon.verb_lemma(lower)
    if lower.replace("-", " ") in lexicon.verb_phrases() and lower.rpartition("-")[2] in lexicon.FUNCTION_WORDS:
        return Word(
            lower, kind, True, plural, lower.partition("-")[0], "base", verb_odds=_SELDOM_A_VERB
        )  # "to buy-back"
    if not uses(verb, "verb") and (lexicon.is_common_word(lower) or not lexicon.verb_prefix(lower)):
        return Word(lower, kind, common, plural or (not common and text[-1] == "s" and not text.istitle()))
    form = "base" if verb == lower else "s" if lower[-1] == "s" else "ing" if lower.endswith("ing") else "ed"
    inflected = form == "ed" or lower in _UNCHANGING
    past = inflected and lower not in _PARTICIPLE_ONLY
    participle = (inflected and lower not in _PAST_ONLY) or lower in _PARTICIPLE_ONLY
    return Word(lower, kind, True, plural, verb, form, past, participle, _verb_odds(lower, verb, form))


def _content_kind(lower: str) -> str:
    if lower in _ADJECTIVES:
        return "adjective"
    noun, verb = uses(lexicon.noun_lemma(lower), "noun"), uses(lexicon.verb_lemma(lower), "verb")
    if lower in _ADVERBS or (lower.endswith("ly") and uses(lower, "adverb") > noun + verb + uses(lower, "adjective")):
        return "adverb"
    adjective = uses(lower, "adjective") or uses(lexicon.adjective_lemma(lower), "adjective") * (not noun)
    return "adjective" if adjective > 2 * noun and not verb else "content"


def _verb_odds(lower: str, verb: str, form: str) -> float:
    """The listed odds, else those of WordNet's counts of the word as a verb and as anything else."""
    if lower in _VERB_ODDS:
        return _VERB_ODDS[lower]
    if form in ("ed", "ing"):
        rivals = uses(lower, "noun") + uses(lower, "adjective") / 2
        counted = math.log((uses(verb, "verb") + _PRIOR_USES) / (3 * rivals + _PRIOR_USES))
        listed = _VERB_ODDS.get(f"{verb}s", _VERB_ODDS.get(verb, _SELDOM_A_VERB)) + _INFLECTION
        return min(USUALLY_VERB, max(_SELDOM_A_VERB if form == "ing" else _LEAST_FOR_PAST, counted, listed))
    if verb in _VERB_ODDS:
        return _VERB_ODDS[verb]
    rivals = float(uses(lexicon.noun_lemma(lower), "noun") + uses(lower, "adjective") + uses(lower, "adverb"))
    if not rivals:
        return _ONLY_A_VERB if uses(verb, "verb") and not uses(lower, "name") else _VERB_OR_NAME
    counted = _SLOPE * math.log((uses(verb, "verb") + _PRIOR_USES) / (rivals + _PRIOR_USES)) + _HEADLINE_BIAS
    return min(LIKELY_VERB, max(_SELDOM_A_VERB if form == "s" else _HARDLY_A_VERB, counted))
