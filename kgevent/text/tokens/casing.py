"""Case repair: which words are names, and how prose would write a sentence set in Title Case or capitals."""

from typing import Final

from kgevent.text.lexicon import noun_lemma, uses, wordlists
from kgevent.text.lexicon.words import LIKELY_VERB, USUALLY_VERB, Word
from kgevent.text.tokens.tree import Sentence, Token

_FORMS: Final = wordlists.words("nouns", "legal_forms", "dotted_forms", "holding_words")
LEGAL_FORMS: Final = frozenset(form + stop for form in _FORMS for stop in ("", "."))
_NAME_ENDINGS: Final = LEGAL_FORMS | wordlists.words("nouns", "name_endings")
_COMMON_SUBJECTS: Final = wordlists.words("nouns", "common_subjects")
_UNITS: Final = wordlists.words("nouns", "units", "scales")
_OPEN_CLASSES: Final = ("content", "adjective", "adverb")
# The log-odds by which a capital marks a name.
_IN_SENTENCE_CASE: Final = 6.0
_IN_MIXED_CASE: Final = 3.0
_COUNTRY: Final = Word("u.s.", "content", common=False)


def repair_case(sentence: Sentence) -> float:
    """Set each token's `is_name` and `repaired`. Returns the log-odds by which a capital here marks a name."""
    small = large = 0
    for token in sentence[1:]:
        word = token.word
        if word.kind in _OPEN_CLASSES and word.common and len(word.lower) > 2 and word.lower not in _UNITS:
            if token.repaired[0].islower():
                small += 1
            else:
                large += 1
    informative = 5 * small > large or (small > 0 and large < 3)
    for token, following in zip(sentence, [*sentence[1:], None], strict=True):
        word = token.word
        if word.lower == "us" and (token.repaired == "US" or not informative):
            token.word, token.repaired, token.is_name = _COUNTRY, "US", True
        elif token.repaired == "A" and (following is None or _follows_name(following.word)):  # "Series A sells out"
            token.word, token.is_name = Word("a", "content", common=False), True
        elif informative and token is not sentence[0]:
            if not token.repaired.islower():
                _read_capital(token)
        elif word.kind in _OPEN_CLASSES and (_is_name(token, following) or _opens_as_name(token, sentence)):
            token.is_name = True
            if token.repaired.isupper() and len(word.lower) > 4 and not informative:
                token.repaired = token.repaired.title()
        elif token is sentence[0]:
            if informative and len(word.lower) > 1 and token.repaired.isupper():
                _read_capital(token)
            else:
                token.repaired = token.repaired.capitalize()
        elif word.lower != "i":
            token.repaired = token.repaired.lower()
    if not informative:
        return 0.0
    return _IN_SENTENCE_CASE if 2 * small > large else _IN_MIXED_CASE


def _follows_name(word: Word) -> bool:
    """Whether no article can stand before this word."""
    return word.kind in ("comma", "to", "preposition", "auxiliary", "modal") or (
        word.form == "s" and word.verb_odds > LIKELY_VERB
    )


def _read_capital(token: Token) -> None:
    """Among lower-case words a capital marks a name, and "IT" or "WHO" is no function word."""
    is_initials = token.repaired.isupper() and token.repaired.isalpha() and 1 < len(token.repaired) < 4
    if token.word.kind in _OPEN_CLASSES:
        token.is_name = True
    elif is_initials and token.word.kind in ("pronoun", "relative", "auxiliary", "modal", "determiner"):
        token.word, token.is_name = Word(token.word.lower, "content", common=False), True


def _opens_as_name(token: Token, sentence: Sentence) -> bool:
    """A common noun cannot open a sentence bare and singular, so "Apple sues" and "Apple, Corvane sue" have a name."""
    word = token.word
    if token is not sentence[0] or len(sentence) < 3 or word.plural or word.lower in _COMMON_SUBJECTS:
        return False
    following = sentence[1].word
    stands_alone = following.kind in ("comma", "possessive") or (following.form == "s" and following.verb_odds > 0)
    return stands_alone and word.kind == "content" and word.verb_odds < USUALLY_VERB and token.repaired[0].isupper()


def _is_name(token: Token, following: Token | None) -> bool:
    word = token.word
    if not word.common or word.lower in _NAME_ENDINGS:
        return True
    if word.form == "s" and word.verb_odds > 0:
        return False
    if following and following.word.lower in _NAME_ENDINGS and word.form in ("", "base") and word.verb_odds <= 0:
        return True
    ordinary = uses(noun_lemma(word.lower), "noun") + uses(word.lower, "verb") + uses(word.lower, "adjective")
    return uses(word.lower, "name") > ordinary
