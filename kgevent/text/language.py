"""Whether a text is English. Headlines are too terse for a language identifier alone, so the lexicon goes first."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from kgevent.text import lexicon

SAMPLE_CHARACTERS = 600
_OTHER_LANGUAGE_LIKELY = 0.25
_ENGLISH_POSSIBLE = 0.03
_NOT_WORDS = re.compile(r"https?://\S+|www\.\S+|[@#$&]\w+|<[^<>]*>")
_LETTERS = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\u1f00-\u1fff\u2e80-\ud7ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LATIN = re.compile(r"[a-zA-Z]")


def is_english(text: str, stated: str | None = None) -> bool:
    """Judge by the text. The source's `stated` language, which is often the site's, settles only doubtful cases."""
    sample = _NOT_WORDS.sub(" ", text[:SAMPLE_CHARACTERS])
    if not sample.isascii():
        if 4 * len(_OTHER_SCRIPT.findall(sample)) > len(_LATIN.findall(sample)):
            return False
        sample = unicodedata.normalize("NFC", sample)
    words = [word for word in _LETTERS.findall(sample) if len(word) > 2]
    unknown = [word for word in words if not _is_known(word)]
    only_names_unknown = not any(map(str.islower, unknown)) and any(map(str.islower, words))
    if 3 * len(unknown) <= len(words) or only_names_unknown:
        return True
    if stated:
        return stated.lower().startswith("en")
    if len(words) < 3:
        return True
    ranked = _identifier().rank(sample.lower())
    return ranked[0][1] < _OTHER_LANGUAGE_LIKELY or dict(ranked)["en"] > _ENGLISH_POSSIBLE


@lru_cache(lexicon.CACHED_WORDS)
def _is_known(word: str) -> bool:
    return lexicon.is_common_word(word) or bool(lexicon.uses(word.lower(), "name"))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
