"""What surrounds the news in a wire story or a tweet: prefixes, datelines, sign-offs, handles and tags."""

import re
from typing import Final

from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.words import NEARLY_SURE_VERB
from kgevent.text.tokens.tree import Sentence, Token


def _any_of(file: str, name: str) -> str:
    return wordlists.any_of(wordlists.words(file, name))


SOURCES: Final = wordlists.words("wire", "sources")
_PLACE: Final = r"[A-Z][A-Z.']+(?:[ /][A-Z][A-Z.']+){0,5}"
_DATE: Final = rf"(?i:{_any_of('nouns', 'months')})\.? \d\d?\b"
_CITY: Final = f"(?:{_any_of('wire', 'cities').upper()})"
_LABEL: Final = _any_of("wire", "labels")
_DATELINE: Final = rf"(?:{_PLACE}(?:,? [A-Z][a-z.]+)?,? )?"
_PREFIXES: Final = {
    "bullet": r"[\s*•]+",
    "b'exported bytes'": r"""b(?=['"])""",
    "RT @user:": r"(?i:RT|MT) @\w+:?",
    "UPDATE 2-": rf"\(?(?:{_LABEL.upper()})(?: ?\d+)?(?: ?\([^()]{{1,20}}\))?\)? ?[-:–—]+",
    "Exclusive:": rf"(?i:{_LABEL})(?: ?\d+)?(?: ?\([^()]{{1,20}}\))? ?(?:[:–—]|-+(?![a-z]))",
    "Us Stocks-": rf"(?:[A-Z][A-Za-z.&/]* ){{1,3}}(?=[A-Z])(?i:{_any_of('wire', 'desks')})-(?=[A-Z0-9]\S* \S)",
    "ANY CAPITALS-Then lower case": r"(?:[A-Z]{6,}|[A-Z]{2,}(?: [A-Z0-9]+){1,3})-(?=[A-Z0-9].{0,60}[a-z]{2})",
    "LONDON, May 4 (Wire) -": rf"{_DATELINE}(?:{_DATE},? )?\([A-Z][A-Za-z ]{{1,25}}\) ?[-–—]+",
    "LONDON May 4 Then a paragraph": rf"{_DATELINE}{_DATE} (?=[A-Z].{{0,60}} [a-z]{{2}}.{{60}})",
    "LONDON Then lower case": rf"{_CITY}(?:/{_CITY})*(?: [-–—]+|:)? (?=[A-Z].{{0,60}}[a-z]{{2}})",
}
_PREFIX: Final = re.compile("|".join(_PREFIXES.values()))
_BOUND_FORMS: Final = wordlists.words("wire", "bound_forms")
_SIGN_OFF: Final = re.compile(
    r"\((?:Additional r|R)eporting [bB]y |Source text\b|Further company coverage|\((?:Adds|Updates|Recasts|Corrects) "
)


def story_bounds(text: str) -> tuple[int, int]:
    """Where the story starts and ends, inside its prefixes and its sign-off."""
    start = 0
    while match := _PREFIX.match(text, start, start + 400):
        start = match.end()
    sign_off = _SIGN_OFF.search(text, max(start + 1, len(text) - 400))
    return start, sign_off.start() if sign_off else len(text)


def without_furniture(sentence: Sentence) -> Sentence:
    """Drop the tags that open and close a tweet, and set a glued source ("stake-sources") apart."""
    start, end = 0, len(sentence)
    while end and (_is_tag(sentence[end - 1]) or _is_decoration(sentence[end - 1])):
        if _is_tag(sentence[end - 1]) and end > 1 and _takes_object(sentence[end - 2]):
            if sentence[end - 2].word.lower != "via":
                break
            end -= 1
        end -= 1
    if end > 7 and _is_tag(sentence[0]) and sentence[1].word.kind == "opening":  # "$NRV (+2% pre)"
        words = [token.word.lower for token in sentence[:8]]
        start = words.index(")") + 1 if "%" in words and ")" in words else 0
    while start < end - 1 and _is_tag(sentence[start]) and not _makes_subject(sentence[start + 1]):
        start += 1
    sentence = sentence[start:end]
    if sentence and "-" in sentence[-1].repaired[1:-1]:
        sentence[-1:] = _split_source(sentence[-1])
    return sentence


def _is_tag(token: Token) -> bool:
    return token.repaired[0] in "$#@" and token.repaired[1:2].isalpha()


def _is_decoration(token: Token) -> bool:
    return token.word.kind in ("break", "symbol") and token.word.lower not in (".", "?")


def _takes_object(token: Token) -> bool:
    word = token.word
    if word.kind in ("preposition", "to", "conjunction", "determiner"):
        return True
    return word.form in ("s", "ed", "base") and word.verb_odds >= NEARLY_SURE_VERB


def _makes_subject(following: Token) -> bool:
    """Whether the tag before this word is part of the sentence: "$NRV beats estimates", "$NRV shares fall"."""
    word = following.word
    if _is_tag(following) or word.kind in ("determiner", "pronoun", "question", "break"):
        return False
    opens_title = word.kind == "content" and not following.repaired.islower()
    return not opens_title or word.verb_odds > 0 or word.lower in ("shares", "stock")


def _split_source(token: Token) -> list[Token]:
    word, _, source = token.repaired.rpartition("-")
    is_source = source.lower() in SOURCES or (word.islower() and source[:1].isupper())
    if not is_source or len(word) < 3 or word.lower() in _BOUND_FORMS:
        return [token]
    dash = token.start + len(word)
    return [Token(word, token.start, dash), Token("-", dash, dash + 1), Token(source, dash + 1, token.end)]
