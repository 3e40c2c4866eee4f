"""The company's name in a party or a slot, for matching with a record's tickers."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from kgevent.kb.names import (
    TOKEN,
    TRADES,
    VAGUE_ENDINGS,
    commonness,
    legal_words,
    token_key,
    without_endings,
    word_list,
)
from kgevent.text import lexicon

NOT_COMPANIES = ("market", "sector", "person", "authority")  # roles
_JOINTS = ("and", "of", "de")
_MOST_WORDS = 6


class WrittenName(NamedTuple):
    """ "Norvale Energy Corp's mill" has the `words` norvale and energy."""

    label: str
    words: tuple[str, ...]
    whole: bool  # the text holds nothing else
    formal: bool  # it ends in "Corp" or "Holdings"

    def forms(self) -> tuple[tuple[str, int], ...]:
        """The keys that may stand for the name, longest first, each with its number of words."""
        return _forms(self.words)

    @property
    def short_key(self) -> str:
        """Equal for "Norvale" and "Norvale Pharmaceuticals", and not for "General Motors" and "General Electric"."""
        short = without_endings(self.words, TRADES)
        return "".join(self.words if all(map(is_familiar, short)) and len(short) == 1 else short)


@lru_cache(200_000)
def _forms(words: tuple[str, ...]) -> tuple[tuple[str, int], ...]:
    def is_fragment(length: int) -> bool:
        return length < len(words) and (words[length - 1] in _JOINTS or (length == 1 and is_familiar(words[0])))

    return tuple(("".join(words[:length]), length) for length in range(len(words), 0, -1) if not is_fragment(length))


@lru_cache(200_000)
def is_familiar(word: str) -> bool:
    """An everyday word, or a name that many bear."""
    return bool(commonness(word) or lexicon.uses(word, "name"))


@lru_cache(200_000)
def written_name(text: str) -> WrittenName | None:
    """The first run of words with capitals. In a text that has none, the first word."""
    tokens = [token for token in TOKEN.finditer(text) if token[0].lower() != "the"]
    first = next((place for place, token in enumerate(tokens) if not _lacks_capital(token[0])), 0)
    keys = [token_key(token[0]) for token in tokens]
    last = min(first + 1, len(tokens))
    while last < len(tokens) and last - first < _MOST_WORDS and _continues(keys, [token[0] for token in tokens], last):
        last += 1
    words = [key for key in keys[first:last] if key and key != "s"]
    core = tuple(without_endings(words, legal_words() | VAGUE_ENDINGS))
    if not core or core[0] in word_list("abbreviation") or "".join(core).isdigit() or tokens[first][0][0] == "$":
        return None
    if len(core) == 1 and (core[0] in word_list("business") or (text.islower() and commonness(core[0]))):
        return None
    label = text[tokens[first].start() : tokens[last - 1].end()]
    return WrittenName(label, core, not first and keys[last:] in ([], ["s"]), len(core) < len(words))


def _lacks_capital(token: str) -> bool:
    return token == token.lower()


def _continues(keys: Sequence[str], texts: Sequence[str], place: int) -> bool:
    key, following = keys[place], texts[place + 1] if place + 1 < len(keys) else ""
    if key == "s":  # "Casey's General Stores", but not "Norvale's Zentara"
        return not _lacks_capital(following) and keys[place + 1] in TRADES | legal_words()
    if key in _JOINTS:
        return not _lacks_capital(following)
    if key in word_list("business") and key not in TRADES:
        return False
    return not _lacks_capital(texts[place]) or key in legal_words() | {"com"}
