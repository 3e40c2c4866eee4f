"""The terms under which a word meets a word list: its lemmas, the compound that it is part of, and its classes.

A name's terms are in capitals, so "Dollar Tree" is no currency. A term in angle brackets is a class, such as <period>.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.memo import remembered
from kgevent.text.lexicon.words import look_up
from kgevent.text.tokens.tree import NO_TERMS, Sentence

Terms = frozenset[str]
PERIOD: Final = "<period>"
YEAR: Final = "<year>"
SYNSET: Final = re.compile(r"[\w-]+\.n\.\d\d")

_PERIOD: Final = re.compile(
    r"(?:f?[qh][1-4]|[1-4][qh]|9m)(?:-?fy)?'?\d*|[fc]y-?[\d/-]*|.+-(?:quarter|qtr|half|year|yr|month)"
)
_YEAR: Final = re.compile(r"(?:19|20)\d\d(?:[-/]\d{2,4})?")
_PERIODS: Final = wordlists.words("amounts", "periods")
_DEEPEST: Final = 12  # WordNet steps from a noun to the top


def terms_of_entry(entry: str) -> set[str]:
    """What an entry of a word list matches. Only one with a capital matches a name too."""
    spaced = entry.replace("_", " ")
    if SYNSET.fullmatch(entry) or entry.startswith("<"):
        return {entry}
    return {spaced} if spaced == spaced.lower() else {spaced.lower(), spaced.upper()}


def listed(file: str, *names: str) -> Terms:
    return frozenset(term for entry in wordlists.words(file, *names) for term in terms_of_entry(entry))


@remembered
def word_terms(lower: str) -> Terms:
    plain, word = lower.rstrip(".") or lower, look_up(lower)
    terms = {lower, plain, lexicon.noun_lemma(plain)}
    if word.form in ("ed", "s"):
        terms.add(word.verb)
    if "-" in plain[1:-1]:  # "write-downs" is a "write down", and "share-buyback" a buyback
        *front, last = plain.split("-")
        terms |= {" ".join([*front, last]), " ".join([*front, lexicon.noun_lemma(last)])}
        is_timing = front[-1] in ("pre", "post", "after")  # but "pre-tax" is no tax
        if last not in lexicon.FUNCTION_WORDS and not last.endswith(("ed", "ing")) and not is_timing:
            terms.add(lexicon.noun_lemma(last))
    if "/" in plain:
        terms.update(plain.split("/"))  # "FFO/shr"
    if "-than-" in plain:
        terms.add(plain.partition("-")[0])  # "higher-than-expected" is higher
    if _PERIOD.fullmatch(plain) or plain in _PERIODS:
        terms.add(PERIOD)
    elif _YEAR.fullmatch(plain):
        terms.add(YEAR)
    return frozenset(terms)


@remembered
def name_terms(terms: Terms) -> Terms:
    return frozenset(map(str.upper, terms))


class Vocabulary:
    """The terms that some list holds. Of overlapping compounds the longest wins, and hides its own words."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.terms = frozenset(terms)
        self._synsets = frozenset(filter(SYNSET.fullmatch, self.terms))
        self._endings: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for words in sorted({tuple(term.lower().split()) for term in self.terms}, key=lambda w: (-len(w), w)):
            if len(words) > 1 and words[-1] not in lexicon.FUNCTION_WORDS:  # "bid for" is listed only as a verb
                self._endings[words[-1]].append(words)
        self._of_word = remembered(self._look_up)

    def _look_up(self, lower: str) -> tuple[Terms, list[tuple[str, ...]]]:
        """A word's terms, and the compounds that it can end."""
        terms = word_terms(lower)
        if self._synsets and (sense := lexicon.noun_sense(lexicon.noun_lemma(lower))):
            terms |= self._synsets & {lexicon.hypernym(sense, depth) for depth in range(_DEEPEST)}
        endings = [words for term in sorted(terms) for words in self._endings.get(term, ())]
        return terms, sorted(endings, key=len, reverse=True)

    def mark(self, sentence: Sentence) -> None:
        """Set each token's `terms`. A compound's are on its last word, and the others have none."""
        found = [self._of_word(token.word.lower) for token in sentence]
        hidden_from = len(sentence)
        for at in range(len(sentence) - 1, -1, -1):
            token = sentence[at]
            if at >= hidden_from:
                token.terms = NO_TERMS
                continue
            token.terms, endings = found[at]
            for words in endings:
                first = at + 1 - len(words)
                if first < 0 or words[-2] not in found[at - 1][0]:  # most fail here, and cheaply
                    continue
                is_spelt = all(word in found[n][0] for n, word in enumerate(words[:-2], first))
                if is_spelt and not any(part.is_predicate for part in sentence[first : at + 1]):
                    token.terms, hidden_from = frozenset({" ".join(words), *(token.terms & {PERIOD})}), first
                    break
