"""Generalisation (Ding et al., 2014): nouns to WordNet lemmas and hypernyms, verbs to VerbNet classes."""

import re
from functools import lru_cache
from typing import Final

from kgevent.text import lexicon
from kgevent.text.lexicon import FUNCTION_WORDS, wordlists
from kgevent.text.tokens.casing import LEGAL_FORMS

_CHOSEN_CLASSES: Final = wordlists.labels("senses", "verbs")
_COMMON_SUBJECTS: Final = wordlists.words("nouns", "common_subjects")
_SCALES: Final = wordlists.words("nouns", "scales")
_MEASURES: Final = wordlists.words("nouns", "units") | {"amount"}
_SPELLINGS: Final = wordlists.labels("nouns", "spellings")
_WORD: Final = re.compile(r"[%&,;:(]|['’]s\b|\w+(?:[-.,&]\w+)*")
_APPROXIMATION: Final = re.compile(rf"(?:{'|'.join(sorted(wordlists.words('headlines', 'approximations')))}) ")
_PHRASE_ENDS: Final = {
    *",;:(",
    *(word for word, kind in FUNCTION_WORDS.items() if kind in ("preposition", "to", "relative")),
}


def acts_on(object_class: str) -> bool:
    """Whether an object makes the clause transitive. A measure does not: "shares drop 5%"."""
    return bool(object_class) and object_class not in _MEASURES


@lru_cache(lexicon.CACHED_WORDS)
def action_class(predicate: str, transitive: bool) -> str:
    """A VerbNet class such as "get-13.5.1", or the bare verb if it has none."""
    words = predicate.split()
    for length in range(len(words), 0, -1):
        phrase = " ".join(words[:length])
        direct = transitive and (length == len(words) or FUNCTION_WORDS.get(words[-1]) == "particle")
        found = (
            _CHOSEN_CLASSES.get(phrase + "-+"[direct])
            or _CHOSEN_CLASSES.get(phrase)
            or lexicon.verbnet_class(phrase, direct)
        )
        if found:
            return found
    if words and (prefix := lexicon.verb_prefix(words[0])):
        return action_class(predicate.removeprefix(prefix), transitive)
    return words[0] if words else ""


@lru_cache(lexicon.CACHED_WORDS)
def noun_class(phrase: str, depth: int = 0) -> str:
    """The lemma of a phrase's head noun or, `depth` steps above it, a WordNet synset. A name stays a name."""
    words = _words_to_head(phrase)
    if not words:
        return ""
    head = words[-1].lower()
    if head[0].isdigit() or _SPELLINGS.get(head, head) in _SCALES:
        return "amount"
    lemma = lexicon.noun_lemma(_SPELLINGS.get(head, head))
    opens_phrase = len(words) == 1 and (lemma != head or lemma in _COMMON_SUBJECTS or head in FUNCTION_WORDS)
    if words[-1][0].isupper() and not opens_phrase:
        return _name_class(words, depth)
    sense = depth and lexicon.noun_sense(lemma)
    return lexicon.hypernym(sense, depth) if sense else lemma


def _words_to_head(phrase: str) -> list[str]:
    """The words of a noun phrase from its last possessor to its head: "Norvale's [new plant] in Ohio"."""
    words: list[str] = []
    approximation = _APPROXIMATION.match(phrase)
    phrase = phrase[approximation.end() if approximation else 0 :].replace("per cent", "percent")
    tokens: list[str] = phrase.split() if phrase.replace(" ", "").isalnum() else _WORD.findall(phrase)
    for at, word in enumerate(tokens):
        lower = word.lower()
        if lower in _PHRASE_ENDS:
            if words and not (lower == "of" and at + 1 < len(tokens) and (words[-1] + tokens[at + 1][0]).istitle()):
                break
        elif lower in ("'s", "’s"):
            words = words if at == len(tokens) - 1 else []
        else:
            words.append(word)
    while len(words) > 1 and (words[-1][0].isdigit() or (words[-1].lower() in LEGAL_FORMS and words[-1][0].isupper())):
        words.pop()
    return words


def _continues_name(word: str) -> bool:
    return word == "&" or (word[0].isupper() and word.lower() not in FUNCTION_WORDS)


def _name_class(words: list[str], depth: int) -> str:
    start = len(words) - 1
    while start and _continues_name(words[start - 1]):
        start -= 1
    name = " ".join(words[start:]).strip(" &")
    classes = depth and lexicon.named_instances().get(name)
    return lexicon.hypernym(classes[0], depth - 1) if classes else name.lower()
