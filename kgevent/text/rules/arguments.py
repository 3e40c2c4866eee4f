"""Where a noun phrase starts and ends, and when "A and B" is two things."""

from typing import Final, NamedTuple

from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.tokens.casing import LEGAL_FORMS
from kgevent.text.tokens.tree import Sentence, Token

LONGEST_SLOT: Final = 10  # tokens; past this a phrase sheds its prepositional phrases
MOST_CONJUNCTS: Final = 6

_SELECTED: Final = wordlists.words("nouns", "selected")
_PAIRS: Final = wordlists.words("nouns", "pairs")
_MARKS: Final = ("comma", "break", "quote", "opening", "closing", "conjunction", "symbol")
_ASIDES: Final = ("appos", "relcl", "acl", "advcl", "ccomp", "parataxis", "dep")


class Phrase(NamedTuple):
    head: Token
    first: Token
    last: Token


def whole(head: Token, sentence: Sentence) -> Phrase:
    """A word with everything that hangs on it."""
    return _trimmed(head, head.left_edge().index, head.right_edge().index, sentence)


def _trimmed(head: Token, first: int, last: int, sentence: Sentence) -> Phrase:
    while first < head.index and (
        sentence[first].word.kind in _MARKS
        or sentence[first].dep == "preconj"
        or sentence[first].word.lower == "neither"
    ):
        first += 1
    while last > head.index and (sentence[last].word.kind in _MARKS or sentence[last].word.kind == "relative"):
        last -= 1
    kinds = [token.word.kind for token in sentence[first:last]]
    following = sentence[last + 1].word.kind if last + 1 < len(sentence) else ""
    if kinds.count("quote") % 2:  # take in the partner of a quote or bracket inside the phrase
        last += following == "quote"
        first -= following != "quote" and first > 0 and sentence[first - 1].word.kind == "quote"
    elif following == "closing":
        last += kinds.count("opening") > kinds.count("closing")
    return Phrase(head, sentence[first], sentence[last])


def noun_phrases(head: Token, sentence: Sentence, keep_phrases: bool) -> tuple[list[Phrase], list[Token]]:
    """One phrase for each thing that a noun names, and the prepositions that were cut off them.

    "of" and the preposition that the noun selects always stay; with `keep_phrases`, so do the others.
    """
    if not head.children:
        return [Phrase(head, head, head)], []
    nouns = [head]
    for noun in nouns:
        nouns += noun.all(("conj",))
    split = 1 < len(nouns) <= MOST_CONJUNCTS and all(map(_are_two_things, nouns, nouns[1:], strict=False))
    if nouns[1:] and all(_is_excluded(noun, sentence) for noun in nouns[1:]):
        nouns, split = [head], True
    cut: list[Token] = []
    phrases = []
    for noun in nouns if split else [head]:
        first = noun.left_edge().index
        last = _end(noun, first, cut, keep_phrases, not split)
        phrases.append(_trimmed(noun, first, last, sentence))
    return phrases, cut


def _is_excluded(noun: Token, sentence: Sentence) -> bool:
    """As Zentara is in "buys Corvane, not Zentara"."""
    first = noun.left_edge().index
    return any(token.word.lower == "not" for token in sentence[max(0, first - 1) : first + 1])


def _end(noun: Token, first: int, cut: list[Token], keep_phrases: bool, keep_conjuncts: bool) -> int:
    """The index at which the noun's phrase ends."""
    last, ended = noun.index, False
    for child in noun.children:
        if child.index < noun.index or child.dep in ("punct", "cc"):
            continue
        inner = child.child("pobj") if child.dep == "prep" else child if child.dep == "conj" else None
        if child.dep == "prep":
            fits = child.right_edge().index - first < LONGEST_SLOT
            ended |= not (child.word.lower in ("of", "per") or (fits and (keep_phrases or selects(noun, child))))
        elif child.dep == "conj":
            ended |= not keep_conjuncts or (child.index - first >= LONGEST_SLOT)
        elif child.dep in _ASIDES:
            ended |= not (child.dep == "appos" and child.left_edge().index == last + 1)
        if ended:
            if child.dep != "conj" or keep_conjuncts:
                cut.append(child)
        else:
            last = _end(inner, first, cut, keep_phrases, True) if inner else child.right_edge().index
    return last


def selects(noun: Token, preposition: Token) -> bool:
    """As in "stake in" and "assets worth"."""
    lower = preposition.word.lower
    return lower == "worth" or f"{lexicon.noun_lemma(noun.word.lower)} {lower}" in _SELECTED


def _are_two_things(left: Token, right: Token) -> bool:
    """Not "A or B", "Marks and Spencer", "Food and Drug Administration" or "loan and security agreement"."""
    opener = right.left_edge()
    joint = left.child("cc")
    if (joint and joint.word.lower not in ("and", "nor")) or f"{left.word.lower} {opener.word.lower}" in _PAIRS:
        return False
    if opener is right and right.word.lower in LEGAL_FORMS:  # "Norvale and Co"
        return False
    if opener.word.kind == "determiner":
        return True
    if left.is_name and right.is_name:
        one_name = right.word.common or right.word.lower in LEGAL_FORMS
        return not (
            joint and one_name and opener is not right and left.word.common and left.word.lower not in LEGAL_FORMS
        )
    has_own_words = left.left_edge() is not left
    return left.word.plural and (has_own_words == (opener is not right))
