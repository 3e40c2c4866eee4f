"""The one reader of WordNet's database files. Reading them directly is much quicker than NLTK's synset objects."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from kgevent import resources

FILES = {"n": "data.noun", "v": "data.verb", "a": "data.adj"}
_PARTS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}  # by the digit after % in a sense key


class Sense(NamedTuple):
    key: str
    lemma: str
    part: str
    offset: str
    rank: int  # 1 is the lemma's commonest sense
    uses: int  # in WordNet's tagged corpus


class SynsetLine(str):
    """One line of a data file. Its fields are read when they are asked for."""

    @property
    def offset(self) -> str:
        return self[:8]

    @property
    def lexicographer_file(self) -> int:
        return int(self[9:11])

    @property
    def entry(self) -> str:
        """Its words and pointers, without the gloss."""
        return self.partition("|")[0]

    @property
    def definition(self) -> str:
        return self.partition("|")[2].partition('"')[0]

    def pointers(self, symbols: Sequence[str]) -> Iterator[str]:
        """The part and offset of each synset to which it has one of these relations, such as "@" for a hypernym."""
        fields = self.entry.split()
        first = 5 + 2 * int(fields[3], 16)
        for at in range(first, first + 4 * int(fields[first - 1]), 4):
            if fields[at] in symbols:
                yield fields[at + 2] + fields[at + 1]


def synset_lines(part: str) -> Iterator[SynsetLine]:
    return map(SynsetLine, _lines(FILES[part]))


def senses() -> Iterator[Sense]:
    for key, offset, rank, count in map(str.split, _lines("index.sense")):
        lemma, _, kind = key.partition("%")
        yield Sense(key, lemma, _PARTS[kind[0]], offset, int(rank), int(count))


def sense_counts() -> Counter[str]:
    """How often each sense key was tagged."""
    return Counter({key: int(count) for key, _, count in map(str.split, _lines("cntlist.rev"))})


def noun_offsets() -> dict[str, list[int]]:
    """Each noun's synsets, commonest first."""
    entries = map(str.split, _lines("index.noun"))
    return {word: [*map(int, rest[-int(count) :])] for word, _, count, *rest in entries}


def irregular_forms(part: str) -> dict[str, list[str]]:
    """For "noun" or "verb": each irregular form's lemmas."""
    return {form: lemmas for form, *lemmas in map(str.split, _lines(f"{part}.exc"))}


def nltk_reader() -> Any:
    """NLTK's reader, for walking relations from a synset."""
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishWordNet(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """NLTK maps senses between WordNet versions, slowly, for the sake of other languages."""

    with warnings.catch_warnings(action="ignore"):  # that no other language is loaded
        return EnglishWordNet(resources.nltk_corpus("wordnet"), None)


def _lines(name: str) -> list[str]:
    with resources.nltk_corpus("wordnet").join(name).open() as stream:
        return [line for line in stream.read().decode().splitlines() if not line.startswith(" ")]  # less the licence
