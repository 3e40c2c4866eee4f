"""Give each sentence a tree: prose goes to the statistical parser, headlines to the headline grammar."""

from collections.abc import Callable
from functools import cache
from typing import Final, NamedTuple

from kgevent import own_process
from kgevent.text.parsers.headline.parser import parse_headline
from kgevent.text.tokens.casing import repair_case
from kgevent.text.tokens.tree import Parser, Sentence, Token, link_children

_PROSE_KINDS: Final = ("pronoun", "auxiliary", "relative")
_PROSE_WORDS: Final = ("the", "a", "an", "said")
_EVIDENCE_NEEDED: Final = 4
_SHORTEST_PROSE: Final = 9


class _Stretch(NamedTuple):
    tokens: list[Token]
    is_prose: bool
    name_penalty: float


@cache
def statistical_parser(name: str) -> Parser:
    if name == "stanza":
        from kgevent.text.parsers.stanza_parser import StanzaParser

        return StanzaParser()
    with own_process.unimportable("torch"):  # it would take longer to load than all of spaCy
        from kgevent.text.parsers.spacy_parser import SpacyParser

    return SpacyParser()


def parse(sentences: list[Sentence], parser: Callable[[], Parser]) -> None:
    """`parser` is called only if there is prose, since loading one takes seconds."""
    stretches = [_stretches(sentence) for sentence in sentences]
    if prose := [stretch.tokens for sentence in stretches for stretch in sentence if stretch.is_prose]:
        parser().parse(prose)
    for sentence, its_stretches in zip(sentences, stretches, strict=True):
        root = None
        for tokens, is_prose, name_penalty in its_stretches:
            root = (is_prose and _main_verb(tokens)) or parse_headline(tokens, name_penalty, root)
        link_children(sentence)


def _stretches(sentence: Sentence) -> list[_Stretch]:
    """A headline may run on into prose after a colon or dash, and prose may end in a source."""
    if not _is_prose(sentence):
        return [_Stretch(sentence, False, repair_case(sentence))]
    pieces, start = [], 0
    for at in range(1, len(sentence) - 1):
        if sentence[at].word.kind == "break" and at > start and _starts_afresh(sentence, at):
            pieces.append(sentence[start : at + 1])
            start = at + 1
    pieces.append(sentence[start:])
    return [_Stretch(piece, _is_prose(piece), repair_case(piece)) for piece in pieces]


def _starts_afresh(sentence: Sentence, at: int) -> bool:
    """Whether a capital or a quotation follows the mark at `at`, and the mark is not one of a pair round an aside."""
    mark, following = sentence[at].word.lower, sentence[at + 1]
    is_aside = mark != ":" and sum(token.word.lower == mark for token in sentence) == 2
    return not is_aside and (following.word.kind == "quote" or following.repaired[0].isupper())


def _is_prose(tokens: list[Token]) -> bool:
    """Prose has the articles, auxiliaries, pronouns and full stop that headlines drop."""
    if len(tokens) < _SHORTEST_PROSE:
        return False
    if "." in (tokens[-1].word.lower, tokens[-2].word.lower):
        return any(token.word.kind in ("auxiliary", "modal", "determiner") or token.word.past for token in tokens)
    evidence = sum(token.word.kind in _PROSE_KINDS or token.word.lower in _PROSE_WORDS for token in tokens)
    return evidence + len(tokens) // 12 >= _EVIDENCE_NEEDED


def _main_verb(tokens: list[Token]) -> Token | None:
    """The root, if the parser found a verb with a subject there. If not, this was a headline after all."""
    verbs = (token.head for token in tokens if token.dep.startswith(("nsubj", "csubj", "expl")))
    return next((verb for verb in verbs if verb and verb.head is None and verb.tag.startswith("VB")), None)
