"""What a word's neighbours say, in log-odds, about its being a verb."""

from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.words import Word
from kgevent.text.parsers.headline import weights
from kgevent.text.rules.actions import CONTROL, INTRANSITIVE, SAYING, SELECTING
from kgevent.text.tokens.casing import LEGAL_FORMS
from kgevent.text.tokens.tree import Token

OPENS_OBJECT: Final = ("determiner", "pronoun", "number", "adjective", "content")

_EDGE: Final = Word("", "edge")
_POSSESSIVE_NAMES: Final = wordlists.words("headlines", "possessive_names")
COLLOCATIONS: Final = wordlists.words("headlines", "collocations")
_NEVER_SPLIT: Final = wordlists.words("headlines", "never_split")
_AFTER_NAME: Final = wordlists.words("headlines", "after_name")
_NAME_ENDINGS: Final = wordlists.words("nouns", "name_endings")
_LINKING: Final = wordlists.words("verbs", "linking")
_MEASURES: Final = wordlists.words("nouns", "units", "scales", "months")


class Evidence:
    """`name_penalty` is how much a capital letter counts against a verb: nothing in Title Case."""

    def __init__(self, tokens: list[Token], name_penalty: float) -> None:
        self.tokens, self._name_penalty = tokens, name_penalty
        self.words = [*(token.word for token in tokens), _EDGE, _EDGE]  # so that [-1] is an edge too

    def of_capital(self, at: int) -> float:
        token = self.tokens[at]
        opens_quotation = token.start > self.tokens[at - 1].end + 1
        return weights.CAPITAL * self._name_penalty if at and token.is_name and not opens_quotation else 0.0

    def of_word_before(self, at: int) -> float:
        """For a finite verb, or its adverbs, at `at`."""
        word, is_name = self.words[at - 1], at > 0 and self.tokens[at - 1].is_name
        if word.kind == "content":
            if word.lower in LEGAL_FORMS:
                return weights.AFTER_LEGAL_FORM
            if f"{word.lower} {self.words[at].verb}" in _NEVER_SPLIT:
                return weights.IMPOSSIBLE
            if lexicon.is_compound(word.lower, self.words[at].verb):
                return weights.ENDS_COMPOUND
            if word.lower in _MEASURES:
                return weights.AFTER_MEASURE
            return weights.AFTER_NAME * (is_name and self.words[at].form != "base")
        if word.kind == "possessive" and self.words[at - 2].lower in _POSSESSIVE_NAMES:
            return weights.AFTER_POSSESSIVE_NAME
        if word.kind == "adjective" and (is_name or self.words[at - 2].kind == "content"):
            return weights.AFTER_ADJECTIVE_IN_NAME if is_name else weights.AFTER_ADJECTIVE_AS_NOUN
        if word.lower in ("this", "some", "all", "both", "these"):
            return weights.AFTER_QUANTIFIER
        return weights.AFTER_KIND.get(word.kind, 0.0)

    def of_words_after(self, at: int) -> float:
        word, following, third = self.words[at : at + 3]
        verb, kind = word.verb, following.kind
        if f"{verb} {following.lower}" in COLLOCATIONS:
            return weights.COLLOCATION
        if not at and (following.lower in _AFTER_NAME or following.lower in _NAME_ENDINGS):
            return weights.BEFORE_LEGAL_FORM  # "Guess Q3 loss"
        if following.lower in LEGAL_FORMS and following.lower not in ("co", "group", "holding", "holdings"):
            return weights.BEFORE_LEGAL_FORM
        if kind == "number" and following.lower[0] in "+-" and verb not in INTRANSITIVE:
            return weights.BEFORE_SIGNED_NUMBER
        if kind == "content":
            if word.form == "base" and lexicon.is_compound(verb, lexicon.noun_lemma(following.lower)):
                return weights.STARTS_COMPOUND
            return weights.BEFORE_NAME * self.tokens[at + 1].is_name
        if kind == "adjective" and third.kind not in OPENS_OBJECT and not self.tokens[at + 1].is_name:
            is_predicative = verb in _LINKING or following.lower.endswith(("er", "est", "more"))
            return weights.BEFORE_PREDICATIVE if is_predicative else weights.BEFORE_LONE_ADJECTIVE
        if verb in SAYING and kind in ("auxiliary", "modal", "relative", "edge", "comma", "negation"):
            return weights.SAYS_A_CLAUSE if verb == "say" or kind == "relative" else weights.SAYS_NOTHING
        return weights.BEFORE_KIND[kind] if kind in weights.BEFORE_KIND else _of_no_object(word, following, third)


def _of_no_object(word: Word, following: Word, third: Word) -> float:
    """A particle, preposition, conjunction or the end follows."""
    verb, kind, phrase = word.verb, following.kind, f"{word.verb} {following.lower}"
    if phrase in SELECTING or (kind == "to" and verb in CONTROL and third.form == "base"):
        return weights.SELECTS_PREPOSITION
    if kind == "particle":
        is_figure = third.kind == "number" and verb not in INTRANSITIVE  # "profit up 5 pct"
        if phrase in lexicon.verb_phrases() and not is_figure:
            return weights.PHRASAL_VERB
        return weights.INTRANSITIVE_WITH_PARTICLE if verb in INTRANSITIVE else weights.STRAY_PARTICLE
    if kind == "conjunction" and third.form == word.form and third.verb_odds > 0:  # "amends and extends"
        return 0.0
    if following.lower == "of":
        return weights.BEFORE_OF
    if third.kind == "number" and following.lower in ("over", "about", "around", "by"):
        return weights.BEFORE_AMOUNT
    if verb in INTRANSITIVE:
        return 0.0
    return weights.NO_OBJECT_BEFORE_PREPOSITION if kind in ("preposition", "to") else weights.NO_OBJECT
