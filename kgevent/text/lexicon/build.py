"""Compile WordNet and VerbNet, which take NLTK seconds to open, into the small tables of `lexicon`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
from nltk.corpus.reader import VerbnetCorpusReader

from kgevent import resources
from kgevent.text.lexicon import wordlists
from kgevent.text.lexicon import wordnet as database

_PARTS = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}
_NEWS_WORDS = wordlists.words("senses", "news_gloss_words")
_NEWS_FIELDS = wordlists.words("senses", "news_fields")
_UNLIKELY_FIELDS = wordlists.words("senses", "unlikely_fields")
_NEWS_CLASSES = wordlists.words("senses", "news_verb_classes")
_UNLIKELY_CLASSES = wordlists.words("senses", "unlikely_verb_classes")


def build_tables(folder: Path) -> None:
    wordnet, counts = database.nltk_reader(), database.sense_counts()
    synsets = list(wordnet.all_synsets())
    tables = {
        "words": _words(wordnet, synsets, counts),
        "nouns": _nouns(wordnet, synsets, counts),
        "verbs": _verb_classes(wordnet, counts),
        "instances": _instances(synsets),
    }
    folder.mkdir()
    for name, table in tables.items():
        (folder / f"{name}.json").write_bytes(orjson.dumps(table))


def _plain(name: str) -> str:
    return name.replace("_", " ")


def _words(wordnet: Any, synsets: list[Any], counts: Counter[str]) -> dict[str, Any]:
    """How much each word is used as a noun, verb, adjective, adverb and name; and the irregular forms."""
    uses: dict[str, list[int]] = defaultdict(lambda: [0] * 5)
    for synset in synsets:
        for lemma in synset.lemmas():
            if "_" not in (name := lemma.name()):
                uses[name.lower()][_PARTS[synset.pos()] if name.islower() else 4] += 1 + counts[lemma.key()]
    tables: dict[str, Any] = {part: {} for part in ("noun", "verb", "adjective", "adverb", "name")}
    for word, row in uses.items():
        for table, count in zip(tables.values(), row, strict=True):
            if count:
                table[word] = count
    for part in ("noun", "verb"):
        tables[f"irregular {part}"] = database.irregular_forms(part)
    tables["verb phrases"] = [_plain(name) for name in wordnet.all_lemma_names("v") if "_" in name]
    pairs = (name.split("_") for name in wordnet.all_lemma_names("n") if name.count("_") == 1)
    tables["compounds"] = [" ".join(pair) for pair in pairs if any(word in tables["verb"] for word in pair)]
    return tables


def _news_fit(synset: Any, word: str, rank: int, counts: Counter[str]) -> float:
    """A sense's frequency in general English, weighted by how much its field and gloss sound like news."""
    lemma = next((lemma for lemma in synset.lemmas() if lemma.name() == word), None)
    if lemma is None:
        return 0.0
    field = 2.0 if synset.lexname() in _NEWS_FIELDS else 0.2 if synset.lexname() in _UNLIKELY_FIELDS else 1.0
    gloss = 3 ** min(2, len(_NEWS_WORDS.intersection(re.findall("[a-z]+", synset.definition()))))
    return (counts[lemma.key()] + 2 / (rank + 1)) ** 0.5 * field * gloss


def _nouns(wordnet: Any, synsets: list[Any], counts: Counter[str]) -> dict[str, Any]:
    """Each noun's sense in news, and each sense's hypernym."""
    nouns = [synset for synset in synsets if synset.pos() == "n"]
    by_offset = {synset.offset(): synset for synset in nouns}
    senses = {}
    for word, offsets in database.noun_offsets().items():
        ranked = [by_offset[offset] for offset in offsets]
        fits = [_news_fit(synset, word, rank, counts) for rank, synset in enumerate(ranked)]
        if "_" not in word and max(fits):
            senses[word] = ranked[fits.index(max(fits))].name()
    senses |= {
        word: wordnet.synset(f"{word}.n.{number}").name()
        for word, number in wordlists.labels("senses", "nouns").items()
    }
    hypernyms = {synset.name(): min(above).name() for synset in nouns if (above := synset.hypernyms())}
    return {"senses": senses, "hypernyms": hypernyms}


def _instances(synsets: list[Any]) -> dict[str, list[str]]:
    classes: dict[str, list[str]] = defaultdict(list)
    for synset in sorted(synsets, key=lambda synset: synset.name()[-2:]):  # commonest senses first
        if synset.pos() == "n":
            for above in sorted(synset.instance_hypernyms()):
                for name in synset.lemma_names():
                    classes[_plain(name)].append(above.name())
    return classes


def _members(element: Any, frames: frozenset[str]) -> Iterator[tuple[Any, frozenset[str]]]:
    """Each member of a VerbNet class with its frames, which subclasses inherit."""
    for description in element.findall("FRAMES/FRAME/DESCRIPTION"):
        after_verb = description.get("primary").partition(" V")[2].split()
        frames |= {"transitive" if after_verb and after_verb[0].startswith("NP") else "intransitive"}
    for member in element.findall("MEMBERS/MEMBER"):
        yield member, frames
    for subclass in element.findall("SUBCLASSES/VNSUBCLASS"):
        yield from _members(subclass, frames)


def _verb_classes(wordnet: Any, counts: Counter[str]) -> dict[str, list[str]]:
    """Each verb's likeliest VerbNet class without an object, and with one."""
    verbnet = VerbnetCorpusReader(resources.nltk_corpus("verbnet3"), r"(?!\.).*\.xml", version="3.3")
    options = defaultdict(list)
    by_sense = {}
    for file in verbnet.fileids():
        root = verbnet.xml(file)
        name = root.get("ID")
        kind = name.partition("-")[0]
        weight = 4.0 if kind in _NEWS_CLASSES else 0.15 if kind in _UNLIKELY_CLASSES else 1.0
        for member, frames in _members(root, frozenset()):
            keys = [f"{key.lstrip('?')}::" for key in member.get("wn", "").split()]
            by_sense.update(dict.fromkeys(keys, name))
            fit = weight * (1 + sum(counts[key] for key in keys)) ** 0.5
            options[_plain(member.get("name"))].append((fit, frames, name))
    classes = {
        verb: [
            max(found, key=lambda option: (frame in option[1], option[0], option[2]))[2]
            for frame in ("intransitive", "transitive")
        ]
        for verb, found in options.items()
    }
    for verb in wordnet.all_lemma_names("v"):
        if _plain(verb) not in classes and (borrowed := _borrowed_class(wordnet.synsets(verb, "v"), by_sense)):
            classes[_plain(verb)] = [borrowed, borrowed]
    return classes


def _borrowed_class(senses: list[Any], by_sense: dict[str, str]) -> str | None:
    """For a verb that VerbNet lacks: the class of its nearest synonym or hypernym."""
    while senses:
        for synset in senses:
            for lemma in synset.lemmas():
                if lemma.key() in by_sense:
                    return by_sense[lemma.key()]
        senses = [above for synset in senses for above in sorted(synset.hypernyms()) if above not in senses]
    return None
