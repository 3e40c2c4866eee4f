"""Whether a text is English. Headlines are too terse for a language identifier alone, so the lexicon goes first."""

import re
import unicodedata
from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon.languages import language_identifier
from kgevent.text.lexicon.memo import remembered

SAMPLE_CHARACTERS: Final = 600
_OTHER_LANGUAGE_LIKELY: Final = 0.25
_ENGLISH_POSSIBLE: Final = 0.03
_NOT_WORDS: Final = re.compile(r"https?://\S+|www\.\S+|[@#$&]\w+|<[^<>]*>")
_LETTERS: Final = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT: Final = re.compile(r"[\u0370-\u1dff\u1f00-\u1fff\u2e80-\ud7ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LATIN: Final = re.compile(r"[a-zA-Z]")


def is_english(text: str, stated: str | None = None) -> bool:
    """Judge by the text. The source's `stated` language, which is often the site's, settles only doubtful cases."""
    sample = text[:SAMPLE_CHARACTERS]
    if any(mark in sample for mark in ("@", "#", "$", "&", "<", "://", "www.")):
        sample = _NOT_WORDS.sub(" ", sample)
    if not sample.isascii():
        if 4 * len(_OTHER_SCRIPT.findall(sample)) > len(_LATIN.findall(sample)):
            return False
        sample = unicodedata.normalize("NFC", sample)
    words = [word for part in sample.split() for word in _letter_runs(part) if len(word) > 2]
    unknown = [word for word in words if not _is_known(word)]
    only_names_unknown = not any(word.islower() for word in unknown) and any(word.islower() for word in words)
    if 3 * len(unknown) <= len(words) or only_names_unknown:
        return True
    if stated:
        return stated.lower().startswith("en")
    if len(words) < 3:
        return True
    ranked = language_identifier().rank(sample.lower())
    return ranked[0][1] < _OTHER_LANGUAGE_LIKELY or dict(ranked)["en"] > _ENGLISH_POSSIBLE


def _letter_runs(part: str) -> list[str]:
    return [part] if part.isalpha() else _LETTERS.findall(part)


@remembered
def _is_known(word: str) -> bool:
    return lexicon.is_common_word(word) or bool(lexicon.uses(word.lower(), "name"))
