"""Cut a text into sentences of tokens. Hyphenated words stay whole, and offsets are into the original text."""

import re
from typing import Final

from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.words import LIKELY_VERB, Word
from kgevent.text.tokens import wire
from kgevent.text.tokens.cleaning import CleanText
from kgevent.text.tokens.tree import Sentence, Token

MAX_SENTENCE_TOKENS: Final = 150  # longer runs are cut, which bounds the cost of the rules
MAX_WORD_CHARACTERS: Final = 60

_ABBREVIATIONS: Final = wordlists.words("grammar", "abbreviations")
_AFTER_COMMA: Final = wordlists.words("nouns", "after_comma", "dotted_forms")
_CLITIC: Final = r"(?i:s|re|ll|ve|m|d)\b"
_TOKEN: Final = re.compile(
    rf"""
      \b(?i:(?:do|does|did|is|are|was|has|have|wo|ca|[cw]ould)(?=nt\b)) | (?P<bare_not>\B(?i:nt)\b)  # dont
    | (?P<boundary>(?:https?:|www\.|pic\.twitter\.com)\S*|\n\ *\n|(?<!\S)[*•])
    | \b[ABC]{{1,3}}[-+](?=['"])                              # a credit rating
    | (?:[A-Za-z]\.){{2,6}}(?:-\w+|(?!\w))                    # U.S.
    | (?:\b[A-Za-z]{{1,3}})?[$£€¥₹](?=\ ?\.?\d)               # US$
    | [A-Za-z]{{2,6}}(?=[nN]'[tT]\b) | [nN]'[tT]\b            # wo, n't
    | (?<![^\w\ .])'{_CLITIC}
    | (?:[$@\#]|(?<!\S)[-+.](?=\d))? \w+ (?: (?:[-./&]|(?<=\d)[,:](?=\d)|'(?!{_CLITIC})|'[sS]-) \w+ )*
    | (?P<mark>\.{{2,}}|-{{2,}}|``|''|\n|\S)
    """,
    re.VERBOSE,
)
_OPENS_SENTENCE: Final = re.compile(r"""["')\]]*\s+(?:["'(\[*]|``)*\s*[A-Z0-9$#@]""")
_CURRENCY: Final = re.compile(r" ?[A-Z]{0,2}[$£€¥₹]\d")
_CLOSERS: Final = ('"', "'", "''", ")", "]", ".", "!", "?")
_UNFINISHED: Final = ("determiner", "preposition", "to", "conjunction", "comma", "auxiliary", "modal", "possessive")
_BARE_POSSESSIVE: Final = Word("'", "possessive")


def sentences(text: str) -> list[Sentence]:
    """The sentences of a text, without its wire prefixes, dateline, sign-off and tweet furniture."""
    clean = CleanText(text)
    found: list[Sentence] = [[]]
    at, end = wire.story_bounds(clean.text)
    while at < end:
        kind = None
        if word := _plain_word(clean.text, at, end):
            found[-1].append(Token(word, at, at + len(word)))
            at += len(word) + 1
        elif match := _TOKEN.search(clean.text, at, end):
            kind, at = match.lastgroup, match.end()
            if kind is None or kind == "bare_not":
                found[-1].append(Token("n't" if kind else match.group()[:MAX_WORD_CHARACTERS], match.start(), at))
            elif kind == "mark" and _add_mark(match, found):
                kind = "boundary"
            at += clean.text[at : at + 1] == " "
        else:
            break
        if kind == "boundary" or len(found[-1]) >= MAX_SENTENCE_TOKENS:
            found.append([])
    found = [kept for sentence in found if (kept := wire.without_furniture(_without_commas_in_names(sentence)))]
    if clean.is_shifted:
        for token in (token for sentence in found for token in sentence):
            token.start, token.end = clean.original_span(token.start, token.end)
    return found


def _plain_word(text: str, start: int, end: int) -> str:
    """The letters from `start` to a space, if nothing else stands there. Most words are found so, quickly."""
    limit = min(end, start + MAX_WORD_CHARACTERS)
    space = text.find(" ", start, limit)
    word = text[start:space] if space >= 0 else text[start:end] if limit == end else ""
    return word if word.isascii() and word.isalpha() and word[-2:].lower() != "nt" else ""


def _without_commas_in_names(sentence: Sentence) -> Sentence:
    """The comma of "Norvale, Inc." parts nothing."""
    return [
        token
        for token, following in zip(sentence, sentence[1:], strict=False)
        if token.word.kind != "comma" or following.word.lower.rstrip(".") not in _AFTER_COMMA
    ] + sentence[-1:]


def _add_mark(match: re.Match[str], found: list[Sentence]) -> bool:
    """Add a mark of punctuation where it belongs, and say whether it ends the sentence."""
    text, mark, (start, end), sentence = match.string, match[0][:4], match.span(), found[-1]
    if mark == "\n":
        return len(sentence) > 2 and not _wraps(sentence[-1].word, text[end : end + 9].lstrip()[:1])
    touches = bool(sentence) and sentence[-1].end == start
    if mark == "." and touches and _abbreviates(sentence[-1].repaired, text[end : end + 2].strip()):
        sentence[-1] = Token(f"{sentence[-1].repaired}.", sentence[-1].start, end)
        return False
    follows_sum = any(token.repaired[-1] in "$£€¥₹" for token in sentence[-3:-1])
    if mark in ("-", "–") and follows_sum and _CURRENCY.match(text, end):
        mark = "to"  # a range: "$0.24-$0.29"
    token = Token(mark, start, end)
    if mark == "'" and touches and _is_possessive(sentence):
        token.word = _BARE_POSSESSIVE
    if not sentence and mark in _CLOSERS and len(found) > 1 and found[-2] and found[-2][-1].end == start:
        if len(found[-2]) < MAX_SENTENCE_TOKENS:  # the mark closes the sentence that has just ended
            found[-2].append(token)
        return False
    sentence.append(token)
    return mark in (".", "!", "?") and bool(_OPENS_SENTENCE.match(text, end, end + 20))


def _abbreviates(word: str, following: str) -> bool:
    """Whether the full stop after `word` belongs to it."""
    if word.lower() == "no":
        return following[:1].isdigit()
    return bool(following) and (word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper()))


def _is_possessive(sentence: Sentence) -> bool:
    """Whether an apostrophe after these words is that of "workers' pay", and closes no quotation."""
    in_quotes = any(token.repaired == "'" and token.word.kind == "quote" for token in sentence)
    return sentence[-1].repaired[-1] in "sS" and not in_quotes


def _wraps(last: Word, following: str) -> bool:
    """Whether a line break falls inside a sentence, as in hard-wrapped text."""
    return following.islower() or last.kind in _UNFINISHED or last.verb_odds > LIKELY_VERB
