"""A digest that is equal for reports of one fact, however they are prefixed, abbreviated or inflected."""

import re
from collections.abc import Iterable
from functools import lru_cache

from kgevent.records import Event, digest
from kgevent.text import lexicon, wordlists
from kgevent.text.casing import LEGAL_FORMS
from kgevent.text.tree import Token

_AMOUNT = re.compile(r"([-+]?[\d.,]+)([a-z]*)")
_SPELLINGS = wordlists.labels("nouns", "spellings")
_SYNONYMS = wordlists.labels("verbs", "synonyms")
_IGNORED = LEGAL_FORMS | wordlists.words("nouns", "weekdays")


@lru_cache(lexicon.CACHED_WORDS)
def _essence(lower: str) -> str:
    lower = lower.rstrip(".")
    if lower in _IGNORED or lower in lexicon.FUNCTION_WORDS or not (lower == "%" or any(map(str.isalnum, lower))):
        return ""
    if amount := _AMOUNT.fullmatch(lower):  # "2bln", "1,200"
        return f"{amount[1].replace(',', '')} {_SPELLINGS.get(amount[2], amount[2])}".strip()
    return lexicon.noun_lemma(_SPELLINGS.get(lower, lower)).replace(".", "")


def _essences(tokens: Iterable[Token]) -> str:
    return " ".join(filter(None, (_essence(token.word.lower) for token in tokens)))


def story(event: Event, actor: list[Token], object: list[Token], details: list[Token], context: Iterable[Token]) -> str:
    """The fewer names the roles hold, the more of the text it takes to tell one fact from another.

    Two names fix a fact ("Norvale buys Brightwell"). With one, the clause's `details` count ("in Ohio"). With none
    ("shares rise"), the whole `context` does.
    """
    names = any(token.is_name for token in actor) + bool(
        object and object[-1].is_name and object[-1].repaired.isalpha()
    )
    if names == 2:
        rest: Iterable[Token] = ()
    elif any(token.is_name for token in (*actor, *object)):
        rest = (token for token in details if not object or token.is_name or token.word.kind == "number")
    else:
        rest = context
    predicate = _SYNONYMS.get(event.predicate, event.predicate)
    return digest(
        _essences(actor), predicate, _essences(object), event.negated, event.modality == "possible", _essences(rest)
    )
