"""What a word's neighbours say, in log-odds, about its being a verb."""

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.words import Word
from kgevent.text.rules.actions import CONTROL, INTRANSITIVE, SAYING, SELECTING
from kgevent.text.tokens.casing import LEGAL_FORMS
from kgevent.text.tokens.tree import Token

OPENS_OBJECT = ("determiner", "pronoun", "number", "adjective", "content")

_IMPOSSIBLE = -99.0
_EDGE = Word("", "edge")
_POSSESSIVE_NAMES = wordlists.words("headlines", "possessive_names")
COLLOCATIONS = wordlists.words("headlines", "collocations")
_LINKING = wordlists.words("verbs", "linking")
_MEASURES = wordlists.words("nouns", "units", "scales", "months")

# The usual weight of each kind of word, before a verb and after one.
_BEFORE = {
    "determiner": _IMPOSSIBLE,
    "preposition": _IMPOSSIBLE,
    "to": _IMPOSSIBLE,
    "possessive": -5.0,
    "modal": -3.0,
    "auxiliary": -3.0,
    "adjective": -3.0,
    "number": -1.5,
    "particle": -1.5,
    "question": -1.0,
    "pronoun": 2.0,
}
_AFTER = {
    "possessive": _IMPOSSIBLE,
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


class Evidence:
    """`name_penalty` is how much a capital letter counts against a verb: nothing in Title Case."""

    def __init__(self, tokens: list[Token], name_penalty: float) -> None:
        self.tokens, self._name_penalty = tokens, name_penalty
        self.words = [*(token.word for token in tokens), _EDGE, _EDGE]  # so that [-1] is an edge too

    def of_capital(self, at: int) -> float:
        token = self.tokens[at]
        opens_quotation = token.start > self.tokens[at - 1].end + 1
        return -self._name_penalty if at and token.is_name and not opens_quotation else 0.0

    def of_word_before(self, at: int) -> float:
        """For a finite verb, or its adverbs, at `at`."""
        word, is_name = self.words[at - 1], at > 0 and self.tokens[at - 1].is_name
        if word.kind == "content":
            if word.lower in LEGAL_FORMS:
                return 1.5
            if lexicon.is_compound(word.lower, self.words[at].verb):  # "hedge funds"
                return -1.5
            return -0.7 if word.lower in _MEASURES else 0.5 * (is_name and self.words[at].form != "base")
        if word.kind == "possessive" and self.words[at - 2].lower in _POSSESSIVE_NAMES:
            return -0.5
        if word.kind == "adjective" and (is_name or self.words[at - 2].kind == "content"):
            return -0.5 if is_name else -1.5  # "Norvale International", "bank official"
        if word.lower in ("this", "some", "all", "both", "these"):
            return -2.0
        return _BEFORE.get(word.kind, 0.0)

    def of_words_after(self, at: int) -> float:
        word, following, third = self.words[at : at + 3]
        verb, kind = word.verb, following.kind
        if f"{verb} {following.lower}" in COLLOCATIONS:
            return 3.0
        if following.lower in LEGAL_FORMS and following.lower not in ("co", "group", "holding", "holdings"):
            return -5.0
        if kind == "content":
            if word.form == "base" and lexicon.is_compound(verb, lexicon.noun_lemma(following.lower)):  # "trade gap"
                return -1.0
            return float(self.tokens[at + 1].is_name)
        if kind == "adjective" and third.kind not in OPENS_OBJECT and not self.tokens[at + 1].is_name:
            return 1.2 if verb in _LINKING or following.lower.endswith(("er", "est", "more")) else -1.0
        if verb in SAYING and kind in ("auxiliary", "modal", "relative", "edge", "comma", "negation"):
            return 0.5 if verb == "say" or kind == "relative" else -1.5
        return _AFTER[kind] if kind in _AFTER else _of_no_object(word, following, third)


def _of_no_object(word: Word, following: Word, third: Word) -> float:
    """A particle, preposition, conjunction or the end follows."""
    verb, kind, phrase = word.verb, following.kind, f"{word.verb} {following.lower}"
    if phrase in SELECTING or (kind == "to" and verb in CONTROL and third.form == "base"):
        return 1.5
    if kind == "particle":
        is_figure = third.kind == "number" and verb not in INTRANSITIVE  # "profit up 5 pct"
        return 2.0 if phrase in lexicon.verb_phrases() and not is_figure else 0.5 if verb in INTRANSITIVE else -1.0
    if kind == "conjunction" and third.form == word.form and third.verb_odds > 0:  # "amends and extends"
        return 0.0
    if following.lower == "of":
        return -5.0
    if third.kind == "number" and following.lower in ("over", "about", "around", "by"):
        return 1.0
    return 0.0 if verb in INTRANSITIVE else -1.5 if kind in ("preposition", "to") else -2.5
