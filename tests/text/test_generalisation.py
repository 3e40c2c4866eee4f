import subprocess
import sys

import pytest

from kgevent.records import Document
from kgevent.text import lexicon
from kgevent.text.extractor import Extractor
from kgevent.text.rules.generalise import noun_class
from kgevent.text.rules.triples import event_from_triple


def test_the_papers_example(events):
    (event,) = events("Instant view: Private sector adds 114,000 jobs in July.")
    assert (event.actor, event.action, event.object) == ("Private sector", "adds", "114,000 jobs")
    assert (event.actor_class, event.action_class, event.object_class) == ("sector", "multiply-108", "job")


def test_synonyms_generalise_alike_and_opposites_stay_apart(events):
    buys, acquires, raises, cuts = (
        events(f"Norvale {verb} stake")[0] for verb in ("buys", "acquires", "raises", "cuts")
    )
    assert buys.action_class == acquires.action_class
    assert raises.action_class == cuts.action_class
    assert (buys.direction, raises.direction, cuts.direction) == (0, 1, -1)


@pytest.mark.parametrize(
    ("headline", "action_class", "direction"),
    [
        ("Norvale sues Brightwell", "prosecute-33.2", 0),
        ("Corvane downgrades Norvale", "caused_calibratable_cos-45.6.2", -1),
        ("Norvale outperforms market", "exceed-90", 1),
        ("Norvale drops 5%", "calibratable_cos-45.6.1", -1),
        ("Norvale drops lawsuit", "stop-55.4", -1),
        ("Norvale shares edge higher", "calibratable_cos-45.6.1", 1),
        ("Norvale chief steps down", "resign-10.11", 0),
        ("Norvale posts 5% drop in sales", "say-37.7", -1),
        ("Norvale rehires chief", "get-13.5.1", 0),
    ],
)
def test_the_class_fits_the_frame(events, headline, action_class, direction):
    assert [(event.action_class, event.direction) for event in events(headline) if event.verb] == [
        (action_class, direction)
    ]


@pytest.mark.parametrize(
    ("phrase", "depth", "expected"),
    [
        ("Norvale's new plants in Ohio", 0, "plant"),
        ("Norvale's new plants in Ohio", 1, "building_complex.n.01"),
        ("Private sector", 1, "social_group.n.01"),
        ("Private sector", 99, "entity.n.01"),
        ("Shares", 0, "share"),
        ("more than $2 bln", 1, "amount"),
        ("Norvale Steel Corp", 0, "norvale steel"),
        ("Apple", 1, "apple"),
        ("Paris", 1, "national_capital.n.01"),
        ("", 1, ""),
    ],
)
def test_noun_classes(phrase, depth, expected):
    assert noun_class(phrase, depth) == expected


def test_lexicon_look_ups():
    assert [lexicon.verb_lemma(w) for w in ("bought", "founded", "hoped", "rallies")] == [
        "buy",
        "found",
        "hope",
        "rally",
    ]
    assert [lexicon.noun_lemma(w) for w in ("losses", "companies", "earnings")] == ["loss", "company", "earnings"]
    assert lexicon.is_common_word("Shares") and not lexicon.is_common_word("Norvale")


def meaning(event):
    return (
        event.actor,
        event.predicate,
        event.object,
        event.negated,
        event.modality,
        event.direction,
        event.action_class,
    )


@pytest.mark.parametrize(
    "triple",
    [
        ("Norvale", "sues", "Brightwell"),
        ("Brightwell", "sued by", "Norvale"),
        ("Brightwell", "won't be bought by", "Norvale"),
        ("Brightwell", "has been taken over by", "Norvale"),
        ("Brightwell", "was sold", ""),
        ("Norvale", "does not plan to invest in", "Brightwell"),
        ("Norvale", "fails to raise", "dividend"),
        ("Norvale", "may sharply cut", "jobs"),
        ("Norvale", "is likely to buy", "Brightwell"),
        ("Norvale chief", "is set to step down", ""),
        ("Sales", "increased by", "5%"),
        ("Sales", "rise by", "5%"),
    ],
)
def test_a_triple_means_what_its_text_means(events, triple):
    assert [meaning(event) for event in events(" ".join(triple))] == [meaning(event_from_triple(*triple))]


@pytest.mark.parametrize("predicate", ["back out of", "up", "near", "step down as", "be", "have", "abide by"])
def test_a_predicate_reads_as_itself(predicate):
    assert event_from_triple("Norvale", predicate, "deal").predicate == predicate


def test_a_ready_made_triple_gets_spans_and_a_story(events):
    document = Document(title="Brightwell was sued by Norvale", triple=["Brightwell", "was sued by", "Norvale"])
    ((event,),) = Extractor().extract([document])
    assert (event.actor_span, event.action_span, event.object_span) == ((23, 30), (11, 22), (0, 10))
    assert event.story == events("Norvale sues Brightwell")[0].story


def test_headlines_and_triples_load_no_heavy_library():
    lexicon.compiled()
    code = """import sys
from kgevent.records import Document
from kgevent.text.extractor import Extractor
documents = [Document(title="Norvale cuts jobs"), Document(title="A buy B", triple=["A", "buy", "B"])]
assert all(Extractor().extract(documents))
assert not {"spacy", "torch", "nltk"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)
