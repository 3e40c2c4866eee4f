"""Documents in, events out."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path

from kgevent import resources
from kgevent.collector import collector_paused
from kgevent.console import log
from kgevent.records import TEXT_FIELDS, Document, Event, digest
from kgevent.stamps import stamp
from kgevent.text import lexicon
from kgevent.text.events import events_of
from kgevent.text.parsers.routing import parse, statistical_parser
from kgevent.text.parsers.universal import read_conllu
from kgevent.text.ready_made import located_event
from kgevent.text.semantics import polarity
from kgevent.text.semantics.definitions import definitions
from kgevent.text.tokens.tokenizer import sentences

RULES = stamp(Path(__file__).parent)
BATCH_CHARACTERS = 200_000

_values = attrgetter(*Event.__slots__)


def prepare(parser: str = "spacy") -> None:
    """Download and compile what an `Extractor` needs, so that workers do not race to."""
    lexicon.compiled()
    polarity.unlisted_signs()
    if parser == "stanza":
        statistical_parser(parser)
    else:
        resources.spacy_model()


class Extractor:
    def __init__(self, parser: str = "spacy", hypernym_depth: int = 0, types: str = "") -> None:
        """`types` is the text of a file of the user's own event types."""
        self._types = definitions(types)
        self._parser, self._depth = partial(statistical_parser, parser), hypernym_depth

    def extract(self, documents: Sequence[Document], fields: Sequence[str] | None = None) -> list[list[Event]]:
        """Each document's events. With no `fields`, those of the first field that has text."""
        with collector_paused():
            return self._extract(documents, fields)

    def _extract(self, documents: Sequence[Document], fields: Sequence[str] | None) -> list[list[Event]]:
        results = [self._ready_made(document) for document in documents]
        wanted = [
            (number, field, getattr(document, field))
            for number, document in enumerate(documents)
            if results[number] is None
            for field in fields or [name for name in TEXT_FIELDS if getattr(document, name).strip()][:1]
        ]
        by_text = self._events_by_text([text for _, _, text in wanted])
        found = [events or [] for events in results]
        taken: set[str] = set()
        for number, field, text in wanted:
            for event in map(_copy, by_text[text]) if text in taken else by_text[text]:
                event.field = field
                found[number].append(event)
            taken.add(text)
        for document, events in zip(documents, found, strict=True):
            key = document.key() if events else ""
            for number, event in enumerate(events):
                event.id, event.doc_id, event.published = digest(key, number), document.id, document.published
        return found

    def _ready_made(self, document: Document) -> list[Event] | None:
        """The events of a document that brings its own triple or trees."""
        if document.triple:
            return [located_event(document.triple, document.title, self._depth, self._types)]
        if document.conllu:
            try:
                return events_of(document.title, read_conllu(document.conllu, document.title), self._depth, self._types)
            except ValueError as error:
                log.warning(f"Document {document.id} has faulty CoNLL-U ({error}); parsing its text instead.")
        return None

    def _events_by_text(self, texts: list[str]) -> dict[str, list[Event]]:
        found = {}
        for batch in _batches(list(dict.fromkeys(texts))):
            trees = [sentences(text) for text in batch]
            parse([sentence for text in trees for sentence in text], self._parser)
            for text, its_trees in zip(batch, trees, strict=True):
                found[text] = events_of(text, its_trees, self._depth, self._types)
        return found


def _copy(shared: Event) -> Event:
    event = Event(*_values(shared))
    event.modifiers = list(shared.modifiers)
    event.parties = [party.copy() for party in shared.parties]
    event.amounts = [amount.copy() for amount in shared.amounts]
    return event


def _batches(texts: list[str]) -> Iterator[list[str]]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text)
        if size > BATCH_CHARACTERS or end == len(texts):
            yield texts[start:end]
            start, size = end, 0
