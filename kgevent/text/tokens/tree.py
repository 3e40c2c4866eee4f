"""The dependency tree that every parser gives and every rule reads: Penn tags and spaCy's English labels."""

from collections.abc import Container
from typing import TYPE_CHECKING, Final, Protocol

from kgevent.text.lexicon.words import Word, look_up

if TYPE_CHECKING:
    from kgevent.text.semantics.names import Name

NO_TERMS: Final[frozenset[str]] = frozenset()


class Token:
    """A word at [start, end) of the original text. `repaired` is the word as prose would write it."""

    __slots__ = (
        "children", "confidence", "dep", "end", "head", "in_figure", "index", "is_name", "is_predicate", "name",
        "repaired", "start", "tag", "terms", "word",
    )  # fmt: skip

    def __init__(self, text: str, start: int, end: int) -> None:
        self.repaired = text
        self.start = start
        self.end = end
        self.word: Word = look_up(text)
        self.index = 0
        self.is_name = False
        self.tag = ""
        self.dep = ""
        self.head: Token | None = None
        self.children: list[Token] = []
        self.confidence = 1.0  # of a verb: how sure the parser is that it is one
        # The rest is set by `semantics`.
        self.is_predicate = self.in_figure = False
        self.terms: frozenset[str] = NO_TERMS
        self.name: Name | None = None

    def attach(self, head: "Token", dep: str) -> None:
        self.head, self.dep = head, dep

    def child(self, *deps: str) -> "Token | None":
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def all(self, deps: Container[str]) -> list["Token"]:
        return [child for child in self.children if child.dep in deps]

    def left_edge(self) -> "Token":
        token = self
        while token.children and token.children[0].index < token.index:
            token = token.children[0]
        return token

    def right_edge(self) -> "Token":
        token = self
        while token.children and token.children[-1].index > token.index:
            token = token.children[-1]
        return token

    def __repr__(self) -> str:
        return f"{self.repaired}/{self.tag}/{self.dep}>{self.head.repaired if self.head else ''}"


Sentence = list[Token]


class Parser(Protocol):
    def parse(self, sentences: list[list[Token]]) -> None:
        """Give each token its tag, head and label."""


def link_children(sentence: Sentence) -> None:
    """Number the tokens and list each one's children, in text order, from the heads."""
    for token in sentence:
        token.children = []
    for index, token in enumerate(sentence):
        token.index = index
        if token.head:
            token.head.children.append(token)
