"""Documents in, events out."""

from collections.abc import Sequence

from kgevent import resources
from kgevent.records import TEXT_FIELDS, Document, Event, digest
from kgevent.text import lexicon
from kgevent.text.triples import event_from_triple

RULES_VERSION = 1


def prepare(parser: str = "spacy") -> None:
    """Download and compile what an `Extractor` needs, so that workers do not race to."""
    lexicon.compiled()
    resources.spacy_model()


class Extractor:
    def __init__(self, parser: str = "spacy", hypernym_depth: int = 0) -> None:
        import spacy

        self._nlp = spacy.load(resources.spacy_model(), exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])

    def extract(self, documents: Sequence[Document], fields: Sequence[str] | None = None) -> list[list[Event]]:
        found: list[list[Event]] = [[] for _ in documents]
        texts = [
            (getattr(document, field), (at, field))
            for at, document in enumerate(documents)
            for field in fields or [name for name in TEXT_FIELDS if getattr(document, name)][:1]
            if not document.triple
        ]
        for doc, (at, field) in self._nlp.pipe(texts, as_tuples=True):
            for verb in doc:
                roles = {child.dep_: doc[child.left_edge.i : child.right_edge.i + 1] for child in verb.children}
                if "nsubj" in roles:
                    actor, target = roles["nsubj"], roles.get("dobj")
                    event = event_from_triple(actor.text, verb.text, target.text if target else "")
                    event.field, event.actor_span = field, (actor.start_char, actor.end_char)
                    event.action_span = (verb.idx, verb.idx + len(verb))
                    event.object_span = (target.start_char, target.end_char) if target else None
                    found[at].append(event)
        for document, events in zip(documents, found, strict=True):
            if document.triple:
                events.append(event_from_triple(*document.triple))
            for number, event in enumerate(events):
                event.id, event.doc_id, event.published = digest(document.key(), number), document.id, document.published
                event.story = digest(event.actor, event.predicate, event.object)
        return found
