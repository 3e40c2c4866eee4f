"""Whole texts, details of events, and meaning that multiplies."""

import copy

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import kgevent
from benchmarks.vector_scores import PROBES, composition
from kgevent.text import lexicon
from kgevent.text.semantics.polarity import polar_words


def test_trained_tensors_compose_words_that_no_list_holds(ntn, untrained):
    nouns = (PROBES["welcome"] + " " + PROBES["unwelcome"]).split()
    assert polar_words().isdisjoint([*nouns, *map(lexicon.noun_lemma, nouns)])
    zeroed = copy.deepcopy(ntn)
    for block in (zeroed.network.actor_block, zeroed.network.object_block, zeroed.network.event_block):
        block.mix.data.zero_()
    assert composition(ntn.encode) > 0.1 + max(composition(untrained.encode), composition(zeroed.encode))


@pytest.mark.parametrize("method", ["ntn", "kgeb", "transe", "multichannel"])
def test_modifiers_and_amounts_reach_the_vector(linked_run, method):
    endings = ["", " for $2 bln", " for $2 billion", " for $2 mln", " in Ohio"]
    events = kgevent.extract([f"Norvale buys Brightwell{ending}" for ending in endings])
    encoder = kgevent.embed(linked_run, method)
    vectors = encoder.encode(events)
    assert len(np.unique(vectors, axis=0)) == len(endings)
    money = encoder.dim - encoder.details.signals.width + encoder.details.signals.columns["money"]
    assert vectors[1, money] > vectors[3, money] > vectors[0, money] == 0


def test_a_linear_model_learns_who_gains_from_other_verbs_and_names(ntn):
    def cases(verbs, first, second):
        texts = [f"{a} {verb} {b}" for verb in verbs for a, b in ((first, second), (second, first))]
        names = [name for name in (first, second) for _ in texts]
        return ntn.encode_news(texts * 2, names), [
            text.endswith(name) for text, name in zip(texts * 2, names, strict=True)
        ]

    model = LogisticRegression().fit(*cases(["sues", "fines", "accuses"], "Norvale", "Corvane"))
    assert model.score(*cases(["downgrades", "investigates"], "Dravik", "Lumera")) == 1


def test_a_company_is_found_by_its_full_name_or_its_ticker(ntn):
    vectors = ntn.encode_news(
        ["Norvale sues Brightwell"] * 5, ["Norvale", "NORVALE CORP", "NRV", "Brightwell", "Ostrel"]
    )
    assert (vectors[:3] == vectors[0]).all() and len(np.unique(vectors, axis=0)) == 3


@pytest.mark.parametrize("method", ["ntn", "words", "text", "sentences"])
def test_every_way_to_a_texts_vector_gives_the_same(make_run, method):
    titles = ["Norvale sues Brightwell", "A quiet week ahead", "Norvale cuts 500 jobs"]
    run = make_run(
        [
            {"published": f"2024-01-0{2 + row // 2}", "title": title, "tickers": ["NRV"]}
            for row, title in enumerate(titles)
        ]
    )
    encoder = kgevent.embed(run, method)
    whole, about = encoder.encode_news(titles), encoder.encode_news(titles, "NRV")
    np.testing.assert_allclose(kgevent.document_vectors(run, method).filter(regex=r"^v\d"), whole, atol=1e-5)
    transformer = kgevent.EventVectorizer(run, method)
    np.testing.assert_allclose(transformer.transform(titles), whole, atol=1e-5)
    np.testing.assert_allclose(transformer.transform(pd.DataFrame({"text": titles, "name": "NRV"})), about, atol=1e-5)
    pooled = kgevent.features(run, method, target="car3").filter(regex=r"^v\d")
    np.testing.assert_allclose(pooled, [about[:2].mean(0), about[2]], atol=1e-5)
    assert kgevent.similar("Norvale cuts jobs", run, method)[0].title == titles[2]


def test_a_mistake_in_the_texts_or_the_names_is_named(ntn):
    with pytest.raises(kgevent.KgeventError, match="2 texts and 1 names"):
        ntn.encode_news(["a", "b"], ["Norvale"])
    with pytest.raises(kgevent.KgeventError, match="item 0.*use encode"):
        ntn.encode_news([("Norvale", "sues", "Corvane")])
