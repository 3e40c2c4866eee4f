"""Fast look-ups in WordNet and VerbNet, from tables that are compiled once into the cache.

Words are given in lower case. Importing this loads neither NLTK nor spaCy.
"""

from pathlib import Path

from kgevent.stamps import stamp
from kgevent.text.lexicon.lookups import (
    FUNCTION_WORDS,
    NEW_NOUNS,
    NEW_VERBS,
    OWN_PLURALS,
    adjective_lemma,
    hypernym,
    is_common_word,
    is_compound,
    named_instances,
    noun_lemma,
    noun_sense,
    uses,
    verb_lemma,
    verb_phrases,
    verb_prefix,
    verbnet_class,
)
from kgevent.text.lexicon.memo import CACHED_WORDS
from kgevent.text.lexicon.tables import TABLES, compiled

__all__ = [
    "CACHED_WORDS",
    "FUNCTION_WORDS",
    "STAMP",
    "adjective_lemma",
    "compiled",
    "hypernym",
    "is_common_word",
    "is_compound",
    "named_instances",
    "noun_lemma",
    "noun_sense",
    "uses",
    "verb_lemma",
    "verb_phrases",
    "verb_prefix",
    "verbnet_class",
]

STAMP = stamp(TABLES, Path(__file__).with_name("lookups.py"), FUNCTION_WORDS, NEW_VERBS, NEW_NOUNS, OWN_PLURALS)
