"""The spaCy pipeline component: after `nlp.add_pipe("kgevent")`, `doc._.events` is a list of `kgevent.Event`.

spaCy imports this module through an entry point for every pipeline, so the rest of kgevent loads only on use.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

if TYPE_CHECKING:
    from kgevent.records import Event

_KEY = "kgevent.events"


def _events(doc: Doc) -> "list[Event]":
    from kgevent.records import Event, to_events, to_table

    return to_events(to_table([Event(**row) for row in doc.user_data.get(_KEY, ())]))


@Language.factory("kgevent", default_config={"hypernym_depth": 0}, assigns=["doc._.events"])
class EventComponent:
    """Reads `doc.text`, so it needs no other component, and spans are character offsets for `doc.char_span`."""

    def __init__(self, nlp: Language, name: str, hypernym_depth: int) -> None:
        from kgevent.text.extractor import Extractor

        self._extractor = Extractor("spacy", hypernym_depth)
        Doc.set_extension("events", getter=_events, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        from kgevent.records import Document

        for batch in minibatch(docs, batch_size):
            found = self._extractor.extract([Document(title=doc.text) for doc in batch])
            for doc, events in zip(batch, found, strict=True):
                doc.user_data[_KEY] = [asdict(event) for event in events]  # plain data survives Doc.to_bytes
                yield doc
