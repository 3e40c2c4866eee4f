"""Documents in, events out."""

from collections import OrderedDict
from collections.abc import Sequence
from copy import copy
from functools import cached_property

from kgevent import resources
from kgevent.records import TEXT_FIELDS, Document, Event, digest
from kgevent.text import lexicon
from kgevent.text.casing import repair_case
from kgevent.text.events import EventWriter
from kgevent.text.headline.parser import parse_headline
from kgevent.text.style import is_prose
from kgevent.text.tokens import sentences
from kgevent.text.tree import Parser, Sentence
from kgevent.text.triples import event_from_triple

RULES_VERSION = 2
CACHED_TEXTS = 20_000
LONGEST_CACHED_TEXT = 500
BATCH_CHARACTERS = 100_000


def prepare(parser: str = "spacy") -> None:
    """Download and compile what an `Extractor` needs, so that workers do not race to."""
    lexicon.compiled()
    resources.spacy_model()


class Extractor:
    def __init__(self, parser: str = "spacy", hypernym_depth: int = 0) -> None:
        self._parser_name, self._depth = parser, hypernym_depth
        self._recent: OrderedDict[str, list[Event]] = OrderedDict()

    @cached_property
    def _parser(self) -> Parser:
        from kgevent.text.spacy_parser import SpacyParser

        return SpacyParser()

    def extract(self, documents: Sequence[Document], fields: Sequence[str] | None = None) -> list[list[Event]]:
        """Each document's events. With no `fields`, those of the first field that has text."""
        chosen = [_fields(document, fields) for document in documents]
        texts = (getattr(document, name) for document, names in zip(documents, chosen, strict=True) for name in names)
        found = self._events_by_text(list(dict.fromkeys(texts)))
        results = []
        for document, names in zip(documents, chosen, strict=True):
            events = []
            for name in names:
                for event in map(copy, found[getattr(document, name)]):
                    event.field = name
                    events.append(event)
            if document.triple:
                events.append(event_from_triple(*document.triple))
                events[0].story = digest(*document.triple)
            key = document.key() if events else ""
            for number, event in enumerate(events):
                event.id, event.doc_id, event.published = digest(key, number), document.id, document.published
            results.append(events)
        return results

    def _events_by_text(self, texts: list[str]) -> dict[str, list[Event]]:
        found = {text: self._recent[text] for text in texts if text in self._recent}
        batch: list[str] = []
        size = 0
        for text in texts:
            if text not in found:
                batch.append(text)
                size += len(text)
            if size > BATCH_CHARACTERS or text is texts[-1]:
                found.update(zip(batch, self._read(batch), strict=True))
                batch, size = [], 0
        self._recent.update((text, events) for text, events in found.items() if len(text) <= LONGEST_CACHED_TEXT)
        while len(self._recent) > CACHED_TEXTS:
            self._recent.popitem(last=False)
        return found

    def _read(self, texts: list[str]) -> list[list[Event]]:
        parsed = [sentences(text) for text in texts]
        self._parse([sentence for text in parsed for sentence in text])
        return [EventWriter(text, trees, self._depth).events() for text, trees in zip(texts, parsed, strict=True)]

    def _parse(self, batch: list[Sentence]) -> None:
        prose = []
        for sentence in batch:
            capitals_mark_names = repair_case(sentence)
            if is_prose(sentence):
                prose.append((sentence, capitals_mark_names))
            else:
                parse_headline(sentence, capitals_mark_names)
        if prose:
            self._parser.parse([sentence for sentence, _ in prose])
        for sentence, capitals_mark_names in prose:
            if not any(token.dep == "ROOT" and token.tag.startswith("VB") and token.child("nsubj", "nsubjpass", "csubj", "expl") for token in sentence):
                parse_headline(sentence, capitals_mark_names)


def _fields(document: Document, fields: Sequence[str] | None) -> Sequence[str]:
    if document.triple:
        return ()
    return fields or [name for name in TEXT_FIELDS if getattr(document, name).strip()][:1]
