"""What a word says of more and less, and of better and worse. WordNet lends an unlisted word its relatives' meaning."""

from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from kgevent import resources
from kgevent.stamps import stamp
from kgevent.store import files
from kgevent.text import lexicon
from kgevent.text.lexicon import wordlists, wordnet
from kgevent.text.rules.actions import direction
from kgevent.text.semantics.terms import Terms


class Polarity(NamedTuple):
    change: int = 0  # more or less
    worth: int = 0  # whether more of the thing is good
    tone: int = 0  # whether it is good in itself
    impact: int = 0  # of a verb, on its object
    undoes: bool = False


NEUTRAL = Polarity()


def _signed(positive: Terms, negative: Terms) -> dict[str, int]:
    return dict.fromkeys(positive, 1) | dict.fromkeys(negative, -1)


def _list(name: str) -> Terms:
    return wordlists.words("polarity", name)


_LISTS = {
    "change": _signed(
        _list("more") | wordlists.words("verbs", "up") | wordlists.words("nouns", "up"),
        _list("less") | wordlists.words("verbs", "down") | wordlists.words("nouns", "down"),
    ),
    "worth": _signed(_list("assets"), _list("burdens")),
    "tone": _signed(_list("good"), _list("bad")),
    "impact": _signed(_list("helping"), _list("harming")),
}
_COMPARING = _list("comparing")
_UNDOING = _list("undoing")
POLAR_TERMS = _UNDOING.union(_list("neutral"), _list("flat"), *_LISTS.values())
_PARTS = {"change": "v", "worth": "n", "tone": "anv", "impact": "v"}  # the parts of speech that a list extends to
_KIN = {"change": ("@",), "worth": (), "tone": ("@", "&"), "impact": ("@",)}  # hypernyms, and like adjectives
_MOST_SENSES = 4  # a word with more is too vague to borrow a meaning


@lru_cache(lexicon.CACHED_WORDS)
def polarity(terms: Terms, is_verb: bool = False) -> Polarity:
    """Of a word or a predicate, given its terms."""
    tables = _LISTS
    if terms.isdisjoint(POLAR_TERMS):
        tables = {name: table if is_verb or _PARTS[name] != "v" else {} for name, table in _extended().items()}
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
    return POLAR_TERMS.union(*_extended().values())


@cache
def compiled() -> Path:
    return resources.cached(
        f"polarity-{stamp(Path(__file__), _LISTS)}.json", lambda path: files.write_json(path, extend(_LISTS))
    )


@cache
def _extended() -> dict[str, dict[str, int]]:
    return files.read_json(compiled())


def extend(lists: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
    """For each list, the signs of the words that it lacks: by their first sense's synonyms, likes and hypernym."""
    lines = {part + line.offset: line for part in wordnet.FILES for line in wordnet.synset_lines(part)}
    senses: dict[tuple[str, str], list[str]] = defaultdict(list)
    for sense in sorted(wordnet.senses(), key=lambda sense: sense.rank):
        if sense.part in wordnet.FILES:
            senses[sense.lemma.replace("_", " "), sense.part].append(sense.part + sense.offset)
    extended = {}
    for name, signs in lists.items():
        votes: dict[str, float] = defaultdict(float)
        for word, sign in signs.items():
            for part in _PARTS[name]:
                for rank, synset in enumerate(senses.get((word, part), [])[:2], 1):
                    votes[synset] += sign / rank
                    for opposite in lines[synset].pointers(("!",)) if name != "impact" else ():
                        votes[opposite] -= sign / rank / 2
        found: dict[str, float] = defaultdict(float)
        for (word, part), synsets in senses.items():
            if part in _PARTS[name] and len(synsets) <= _MOST_SENSES and word not in signs and _is_chiefly(word, part):
                for rank, synset in enumerate(synsets[:2], 1):
                    kin = sum(votes.get(other, 0) for other in lines[synset].pointers(_KIN[name]))
                    found[word] += (votes.get(synset) or kin) / rank
        extended[name] = {word: 1 if vote > 0 else -1 for word, vote in sorted(found.items()) if abs(vote) >= 0.75}
    return extended


def _is_chiefly(word: str, part: str) -> bool:
    """ "Store" is a noun in news, so what the verb means doesn't count."""
    uses = {name[0]: lexicon.uses(word, name) for name in ("noun", "verb", "adjective")}
    return uses[part] == max(uses.values())
