"""Cut a text into sentences of tokens. Hyphenated words stay whole, and offsets are into the original text."""

import re

from kgevent.text import wire, wordlists
from kgevent.text.tree import Sentence, Token
from kgevent.text.words import Word

MAX_SENTENCE_TOKENS = 150  # longer runs are cut, which bounds the cost of the rules
MAX_WORD_CHARACTERS = 60

_ABBREVIATIONS = wordlists.words("grammar", "abbreviations")
_TOKEN = re.compile(
    r"""
      [A-Za-z]+(?=\ |$)
    | (?P<link>(?:https?:|www\.)\S*|pic\.twitter\.com\S*)
    | (?P<entity>&(?:amp|gt|lt|quot|\#\d+);)
    | (?:[A-Za-z]\.){2,6}(?:-\w+|(?!\w))
    | (?:[A-Za-z]{1,3})?[$£€¥₹](?=\ ?\.?\d)
    | [A-Za-z]{2,6}(?=[nN]['’][tT]\b) | [nN]['’][tT]\b
    | (?<![^\w\ .])['’](?i:s|re|ll|ve|m|d)\b
    | (?:[$@\#]|(?<!\S)[-+.](?=\d))? \w+ (?: (?:[-./&]|(?<=\d)[,:](?=\d)|['’](?!(?i:s|re|ll|ve|m|d)\b)) \w+ )*
    | \.{2,} | -{2,} | `` | '' | \n | [^\s\u200b-\u200f\ufeff]
    """,
    re.VERBOSE,
)
_OPENS_SENTENCE = re.compile(r"""["”’')\]]*\s+(?:["“‘(\[*]|``)*\s*[A-Z0-9$#@]|[.!?"”’')\]\s]*$""")
_BARE_POSSESSIVE = Word("'", "possessive")
_CLOSERS = frozenset("\"”’')].!?")


def sentences(text: str) -> list[Sentence]:
    """The sentences of a text, without its wire prefixes, dateline, sign-off and tweet furniture."""
    start, end = wire.story_bounds(text)
    found: list[Sentence] = [[]]
    for match in _TOKEN.finditer(text, start, end):
        sentence, word = found[-1], match[0]
        start, stop = match.span()
        if match.lastgroup == "link":
            found.append([])
            continue
        if match.lastgroup == "entity":
            word = "&" if word == "&amp;" else '"' if word == "&quot;" else "|"
        elif len(word) == 1 and not word.isalnum():
            if word == "." and _abbreviates(sentence, start, text):
                sentence[-1] = Token(f"{sentence[-1].repaired}.", sentence[-1].start, stop)
                continue
            if word in "'’" and _is_possessive(sentence, start):
                sentence.append(Token(word, start, stop))
                sentence[-1].word = _BARE_POSSESSIVE
                continue
            if word in _CLOSERS and not sentence and len(found) > 1 and found[-2][-1].end == start:
                found[-2].append(Token(word, start, stop))
                continue
            if word in "\n*•":
                if sentence and (word != "\n" or not _wraps(sentence[-1], text[stop : stop + 1])):
                    found.append([])
                continue
        sentence.append(Token(word[:MAX_WORD_CHARACTERS], start, stop))
        if (word in ".!?" and _OPENS_SENTENCE.match(text, stop, min(end, stop + 12))) or (
            len(sentence) == MAX_SENTENCE_TOKENS
        ):
            found.append([])
    return [kept for sentence in found if (kept := wire.without_furniture(sentence))]


def _abbreviates(sentence: Sentence, at: int, text: str) -> bool:
    """Whether the full stop at `at` belongs to the word before it."""
    if not sentence or sentence[-1].end != at or at == len(text) - 1:
        return False
    word = sentence[-1].repaired
    if word.lower() == "no":
        return text[at + 1 : at + 3].strip()[:1].isdigit()
    return word.lower() in _ABBREVIATIONS or (len(word) == 1 and word.isupper())


def _is_possessive(sentence: Sentence, at: int) -> bool:
    """Whether the apostrophe at `at` is that of "workers' pay", and closes no quotation."""
    if not sentence or sentence[-1].end != at or sentence[-1].repaired[-1] not in "sS":
        return False
    return not any(token.repaired in ("'", "‘") and token.word.kind == "quote" for token in sentence)


def _wraps(last: Token, following: str) -> bool:
    """Whether a line break falls inside a sentence, as in hard-wrapped text."""
    unfinished = last.word.kind in ("determiner", "preposition", "to", "conjunction", "comma", "auxiliary", "modal")
    return following.islower() or (unfinished and following.isalnum())
