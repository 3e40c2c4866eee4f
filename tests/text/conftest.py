import pytest

from kgevent.records import Document
from kgevent.text.extractor import Extractor


@pytest.fixture
def events():
    """The events of one text."""
    return lambda text, **settings: Extractor(**settings).extract([Document(title=text)])[0]


@pytest.fixture
def triples(events):
    return lambda text: [(event.actor, event.predicate, event.object) for event in events(text) if event.verb]


@pytest.fixture
def conllu():
    """A CoNLL-U sentence from "form/UPOS/XPOS/head/relation" words."""

    def write(words):
        rows = [word.split("/") for word in words.split()]
        lines = [
            f"{number}\t{form}\t{form.lower()}\t{upos}\t{xpos}\t_\t{head}\t{relation}\t_\t_\n"
            for number, (form, upos, xpos, head, relation) in enumerate(rows, 1)
        ]
        return "".join(lines) + "\n"

    return write
