"""Whether a sentence is prose, for the statistical parser, or a headline, for the headline grammar."""

from kgevent.text.tree import Sentence

_PROSE_KINDS = ("pronoun", "auxiliary", "relative")
_ARTICLES = ("the", "a", "an")
_FULL_STOP = 3
_LEAST_EVIDENCE = 4
_SHORTEST_PROSE = 9


def is_prose(sentence: Sentence) -> bool:
    """Prose has the articles, auxiliaries, past tenses and full stop that headlines drop."""
    if len(sentence) < _SHORTEST_PROSE:
        return False
    evidence = _FULL_STOP * any(token.word.lower == "." for token in sentence[-2:]) + len(sentence) // 20
    for token in sentence:
        word = token.word
        evidence += word.kind in _PROSE_KINDS or word.lower in _ARTICLES or word.lower == "said"
    return evidence >= _LEAST_EVIDENCE
