"""Lemmas, senses and classes of words, from the tables."""

import re
from functools import cache
from typing import Any, Final

from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon.memo import remembered
from kgevent.text.lexicon.tables import table

FUNCTION_WORDS: Final = wordlists.labels("grammar", "function_words")
NEW_VERBS: Final = wordlists.words("verbs", "missing_from_wordnet")
NEW_NOUNS: Final = wordlists.words("nouns", "missing_from_wordnet")
OWN_PLURALS: Final = wordlists.words("nouns", "own_lemma")
_WORDS: Final[dict[str, Any]] = {}
_FIXED_LEMMAS: Final = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "lay": "lay"}  # news has no "lay" of "lie"
_COINING: Final = re.compile(r"(?:re|co|de|pre|out|over|under)-(?!.*-)|(?:re|out|over|under)(?=[a-z]{4,12}$)")
_NOUN_ENDINGS: Final = (
    ("s", ""),
    ("ses", "s"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("ies", "y"),
)
_VERB_ENDINGS: Final = (
    ("s", ""),
    ("ies", "y"),
    ("es", ""),
    ("ied", "y"),
    ("ed", "e"),
    ("ed", ""),
    ("ing", "e"),
    ("ing", ""),
)


def _words(part: str) -> dict[str, int]:
    if not _WORDS:
        _WORDS.update(table("words"))
    return _WORDS[part]


def uses(lemma: str, part: str) -> int:
    """How much a lemma is used as a noun, verb, adjective, adverb or name: its senses plus their corpus counts."""
    count = _words(part).get(lemma, 0)
    return count or int(lemma in (NEW_VERBS if part == "verb" else NEW_NOUNS if part == "noun" else ()))


@remembered
def noun_lemma(word: str) -> str:
    """The singular of a noun. An unknown word comes back as it is."""
    if word in OWN_PLURALS or word.endswith("ss"):
        return word
    stems = [word.removesuffix(ending) + base for ending, base in _NOUN_ENDINGS if word.endswith(ending)]
    stems = [stem for stem in (*table("words")["irregular noun"].get(word, ()), *stems) if len(stem) > 2]
    return max((word, *stems), key=lambda stem: uses(stem, "noun") * (1 if stem == word else 4))


@remembered
def verb_lemma(word: str) -> str:
    """The base form of a verb. An unknown word comes back as it is."""
    if word in _FIXED_LEMMAS:
        return _FIXED_LEMMAS[word]
    if stems := table("words")["irregular verb"].get(word):
        return max((word, *stems), key=lambda stem: uses(stem, "verb"))
    if uses(word, "verb"):
        return word
    for ending, base in _VERB_ENDINGS:
        stem = word.removesuffix(ending) + base
        if word.endswith(ending) and len(stem) > 1 and (ending != "es" or stem[-1] in "hosxz"):
            if uses(stem, "verb"):
                return stem
            if ending in ("ed", "ing") and stem[-1] == stem[-2] and uses(stem[:-1], "verb"):
                return stem[:-1]
    prefix = verb_prefix(word)
    return prefix + verb_lemma(word.removeprefix(prefix)) if prefix else word


def verb_prefix(word: str) -> str:
    """The "re" of "retests" or the "co-" of "co-wrote": a prefix that coins a verb, which WordNet may lack."""
    match = _COINING.match(word)
    return match[0] if match and uses(verb_lemma(word[match.end() :]), "verb") > 5 else ""


@remembered
def is_common_word(word: str) -> bool:
    """Whether a word, in any inflection, is ordinary English ("apple", "shares") and not only a name."""
    word = word.lower()
    return bool(
        word in FUNCTION_WORDS
        or uses(noun_lemma(word), "noun")
        or uses(verb_lemma(word), "verb")
        or uses(word, "adjective")
        or uses(word, "adverb")
        or uses(adjective_lemma(word), "adjective")
    )


def adjective_lemma(word: str) -> str:
    """The plain form of a comparative or superlative. Any other word comes back as it is."""
    for ending in ("er", "est"):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 2:
            stems = (f"{stem}e", stem, stem[:-1] if stem[-1] == stem[-2] else f"{stem.removesuffix('i')}y")
            return next((stem for stem in stems if uses(stem, "adjective")), word)
    return word


@cache
def verb_phrases() -> frozenset[str]:
    """WordNet's verbs of several words, such as "step down"."""
    return frozenset(table("words")["verb phrases"])


def is_compound(first: str, second: str) -> bool:
    """Whether two lemmas, one of which can be a verb, are known as one noun: "hedge fund"."""
    return f"{first} {second}" in _compounds()


@cache
def _compounds() -> frozenset[str]:
    return frozenset(table("words")["compounds"]) | wordlists.words("nouns", "compounds")


def verbnet_class(lemma: str, transitive: bool) -> str | None:
    """The verb's likeliest VerbNet 3.3 class in this frame, or that of its nearest relative in WordNet."""
    classes = table("verbs").get(lemma)
    return classes[transitive] if classes else None


def noun_sense(lemma: str) -> str | None:
    """The name of the WordNet synset that a common noun most likely has in news."""
    return table("nouns")["senses"].get(lemma)


def hypernym(synset: str, depth: int) -> str:
    """The synset `depth` steps above, or the top one."""
    for _ in range(depth):
        synset = table("nouns")["hypernyms"].get(synset, synset)
    return synset


def named_instances() -> dict[str, list[str]]:
    """WordNet's names, as capitalised, with their classes' synsets: "Paris" -> ["national_capital.n.01", ...]."""
    return table("instances")
