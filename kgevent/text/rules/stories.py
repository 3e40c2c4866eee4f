"""A digest that is equal for reports of one fact, however they are prefixed, abbreviated or inflected."""

import re
from collections.abc import Iterable
from typing import Final

from kgevent.records import Event, digest
from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.memo import remembered
from kgevent.text.tokens.casing import LEGAL_FORMS
from kgevent.text.tokens.tree import Token
from kgevent.text.tokens.wire import SOURCES

_AMOUNT: Final = re.compile(r"([-+]?[\d.,]+)([a-z]*)")
_SPELLINGS: Final = wordlists.labels("nouns", "spellings")
_SYNONYMS: Final = wordlists.labels("verbs", "synonyms")
_IGNORED: Final = LEGAL_FORMS | wordlists.words("nouns", "weekdays")


@remembered
def _essence(lower: str) -> str:
    lower = lower.rstrip(".")
    if lower in _IGNORED or lower in lexicon.FUNCTION_WORDS or not (lower == "%" or any(map(str.isalnum, lower))):
        return ""
    if amount := _AMOUNT.fullmatch(lower):  # "2bln", "1,200"
        return f"{amount[1].replace(',', '')} {_SPELLINGS.get(amount[2], amount[2])}".strip()
    return lexicon.noun_lemma(_SPELLINGS.get(lower, lower)).replace(".", "")


def _essences(tokens: Iterable[Token]) -> str:
    return " ".join([essence for token in tokens if (essence := _essence(token.word.lower))])


def story(event: Event, actor: list[Token], object: list[Token], details: list[Token], context: Iterable[Token]) -> str:
    """The less the roles say, the more of the text it takes to tell one fact from another.

    Two names fix a fact ("Norvale buys Brightwell"). With one, the clause's `details` count ("in Ohio"). With none
    ("shares rise"), or with a bare verb ("Norvale rises"), the whole `context` does.
    """
    rest: Iterable[Token]
    if _has_name(actor) and _has_name(object[-1:]) and object[-1].repaired.isalpha():
        rest = ()
    elif not (_has_name(actor) or _has_name(object)) or not (details or (actor and object)):
        rest = (token for token in context if token.word.lower not in SOURCES)
    elif any(token.word.kind == "number" for token in object):  # "cuts 500 jobs"
        rest = (token for token in details if token.is_name or token.word.kind == "number")
    else:
        rest = details
    predicate = _SYNONYMS.get(event.predicate, event.predicate)
    qualifiers = event.negated, event.modality, event.direction
    return digest(_essences(actor), predicate, _essences(object), *qualifiers, _essences(rest))


def _has_name(tokens: list[Token]) -> bool:
    return any(token.is_name for token in tokens)
