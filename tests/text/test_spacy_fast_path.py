import itertools

import pytest
import spacy
from spacy.tokens import Doc

from kgevent import resources
from kgevent.text import component
from kgevent.text.parsers import spacy_parser
from kgevent.text.parsers.spacy_parser import SpacyParser, spellings
from kgevent.text.tokens.tokenizer import sentences

SUBJECTS = ("Norvale Corp.", "The U.S. regulator", "Ana Ruiz, a Brightwell director,", "Its Zürich-based unit")
VERBS = ("won't buy", "has agreed to sell", "said on Jan. 5 that it can't close", "is suing")
OBJECTS = ("two plants for $2.5 billion.", "a rival that makes heaters, sources said.", "Corvane's 40% stake")
TEXTS = [" ".join(parts) for parts in itertools.product(SUBJECTS, VERBS, OBJECTS)]


@pytest.fixture(scope="module")
def parser():
    return SpacyParser()


def test_parses_agree_with_stock_spacy(parser, monkeypatch):
    monkeypatch.setattr(spacy_parser, "BATCH_SENTENCES", 7)
    monkeypatch.setattr(spacy_parser, "CACHED_EMBEDDINGS", 20)
    stock = spacy.load(resources.spacy_model(), exclude=["ner", "lemmatizer", "attribute_ruler"])
    stock.tokenizer.infix_finditer = None  # hyphenated words stay whole in kgevent
    ours = [sentence for text in TEXTS for sentence in sentences(text)]
    parser.parse(ours)
    assert len(ours) == len(TEXTS)
    for tokens, doc in zip(ours, stock.pipe(TEXTS), strict=True):
        assert spellings(tokens) == [(word.text, bool(word.whitespace_)) for word in doc]
        found = [(token.tag, token.dep, tokens.index(token.head or token)) for token in tokens]
        assert found == [(word.tag_, word.dep_, word.head.i) for word in doc]


def test_new_words_do_not_grow_the_vocabulary(parser):
    parser.parse(sentences(TEXTS[0]))
    before = len(parser._vocab.strings)
    parser.parse([sentences(f"The firm sold unit Zq{number}x to a rival.")[0] for number in range(200)])
    assert len(parser._vocab.strings) == before


def test_the_pipeline_component_fills_doc_events():
    nlp = spacy.blank("en")
    assert isinstance(nlp.add_pipe("kgevent", config={"hypernym_depth": 1}), component.EventComponent)
    doc, empty = nlp.pipe(["Norvale closes plant", ""])
    (event,) = doc._.events
    assert (doc.char_span(*event.actor_span).text, event.object_class) == ("Norvale", "building_complex.n.01")
    assert empty._.events == []
    assert Doc(nlp.vocab).from_bytes(doc.to_bytes())._.events == nlp("Norvale closes plant")._.events
