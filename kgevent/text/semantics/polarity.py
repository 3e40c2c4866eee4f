"""What a word says of more and less, and of better and worse. WordNet lends an unlisted word its relatives' meaning."""

from functools import cache, lru_cache
from typing import Final, NamedTuple

from kgevent.text import lexicon
from kgevent.text.lexicon import signs, wordlists
from kgevent.text.rules.actions import direction
from kgevent.text.semantics.terms import Terms


class Polarity(NamedTuple):
    change: int = 0  # more or less
    worth: int = 0  # whether more of the thing is good
    tone: int = 0  # whether it is good in itself
    impact: int = 0  # of a verb, on its object
    undoes: bool = False


NEUTRAL: Final = Polarity()


def _signed(positive: Terms, negative: Terms) -> dict[str, int]:
    return dict.fromkeys(positive, 1) | dict.fromkeys(negative, -1)


def _list(name: str) -> Terms:
    return wordlists.words("polarity", name)


_LISTS: Final = {
    "change": _signed(
        _list("more") | wordlists.words("verbs", "up") | wordlists.words("nouns", "up"),
        _list("less") | wordlists.words("verbs", "down") | wordlists.words("nouns", "down"),
    ),
    "worth": _signed(_list("assets"), _list("burdens")),
    "tone": _signed(_list("good"), _list("bad")),
    "impact": _signed(_list("helping"), _list("harming")),
}
_COMPARING: Final = _list("comparing")
_UNDOING: Final = _list("undoing")
POLAR_TERMS: Final = _UNDOING.union(_list("neutral"), _list("flat"), *_LISTS.values())


@lru_cache(lexicon.CACHED_WORDS)
def polarity(terms: Terms, is_verb: bool = False) -> Polarity:
    """Of a word or a predicate, given its terms."""
    tables = _LISTS
    if terms.isdisjoint(POLAR_TERMS):
        tables = {
            name: table if is_verb or signs.PARTS[name] != "v" else {} for name, table in unlisted_signs().items()
        }
    change, worth, tone, impact = (
        next((table[term] for term in sorted(terms, key=lambda t: (-len(t), t)) if term in table), 0)
        for table in tables.values()
    )
    return Polarity(change, worth or tone, tone, impact, not terms.isdisjoint(_UNDOING))


@lru_cache(lexicon.CACHED_WORDS)
def verb_polarity(predicate: str, has_particle: bool) -> Polarity:
    words = predicate.split()
    found = polarity(frozenset({predicate, " ".join(words[:2])}), True)
    if not any(found) and not has_particle:
        found = polarity(frozenset(words[:1]), True)
    change = direction(predicate) or found.change
    if words and words[0] in _COMPARING:
        return found._replace(change=0, tone=change)
    return found._replace(change=change)


@cache
def polar_words() -> frozenset[str]:
    """Those that the lists hold, and those that WordNet adds."""
    return POLAR_TERMS.union(*unlisted_signs().values())


@cache
def unlisted_signs() -> signs.Signs:
    return signs.extended(_LISTS)
