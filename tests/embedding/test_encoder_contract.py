"""What holds for every method."""

import pickle
from datetime import date

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import kgevent
from kgevent.embedding.settings import METHODS, EmbedSettings
from kgevent.embedding.stage import fit_encoder, stored_vectors
from kgevent.store.run import Run

FACT = ("Norvale", "buy", "Brightwell")
OF_EVENTS = [name for name in METHODS if "text" not in METHODS[name].READS]


@pytest.fixture(scope="module", params=OF_EVENTS)
def encoder(request, linked_run):
    kgevent.embed(linked_run, request.param)
    return kgevent.load(linked_run, method=request.param)


def test_one_finite_row_for_each_input_in_order(encoder):
    events = [FACT, ("Quorvex", "frobnicates", "Ünïcode 株式会社"), ("Norvale shares", "plunge", None), ("", "", "")]
    vectors = encoder.encode(events)
    assert vectors.shape == (4, encoder.dim) and vectors.dtype == np.float32 and np.isfinite(vectors).all()
    assert vectors[:3].any(axis=1).all()
    np.testing.assert_array_equal(encoder.encode(events[::-1]), vectors[::-1])
    assert encoder.encode([]).shape == (0, encoder.dim)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.text(), st.text(), st.text()), min_size=1, max_size=8))
def test_any_text_gets_a_finite_vector_and_a_flag(encoder, events):
    assert np.isfinite(encoder.encode(events)).all() and len(encoder.unseen(events)) == len(events)


def test_a_vector_depends_on_its_event_alone(encoder):
    crowd = [(f"Firm{number}", "sells", f"unit {number}") for number in range(300)]
    np.testing.assert_array_equal(encoder.encode([*crowd, FACT])[-1], encoder.encode([FACT])[0])


def test_active_passive_and_tuple_forms_agree(encoder):
    parsed = kgevent.extract(["Norvale buys Brightwell", "Brightwell was bought by Norvale"])
    by_hand = kgevent.Event(actor="Norvale", action="bought", object="Brightwell")
    vectors = encoder.encode([FACT, ("Brightwell", "was bought by", "Norvale"), by_hand, *parsed])
    assert len(vectors) == 5 and (vectors == vectors[0]).all()


def test_tables_are_read_by_column_name(encoder):
    frame = pd.DataFrame({"object": ["Brightwell", None], "action": ["buys", "falls"], "actor": ["Norvale"] * 2})
    np.testing.assert_array_equal(encoder.encode(frame), encoder.encode([FACT, ("Norvale", "fall", "")]))


def test_negation_modality_and_verb_change_the_vector(encoder):
    actions = ["buys", "does not buy", "will buy", "may buy", "sells", "purchases"]
    assert len(np.unique(encoder.encode([("Norvale", action, "Brightwell") for action in actions]), axis=0)) == 6


def test_roles_count_except_in_the_bag_of_words(encoder):
    vectors = encoder.encode([FACT, FACT[::-1]])
    assert np.allclose(*vectors, atol=1e-6) == (encoder.method == "words")


def test_a_linear_model_reads_the_action_of_new_names(encoder):
    actions = ["raises", "cuts", "does not raise", "sues", "recalls"]

    def events(names):
        return [(name, action, thing) for name in names for thing in ("prices", "Ostrel") for action in actions]

    known, new = events(["Norvale", "Corvane", "Halcyra", "Dravik"]), events(["Zentara", "Quorvex"])
    model = LogisticRegression(alpha=0.01).fit(encoder.encode(known), [event[1] for event in known])
    assert list(model.predict(encoder.encode(new))) == [event[1] for event in new]


def test_unseen_words_are_flagged(encoder):
    events = [FACT, ("Quorvex", "buy", "Brightwell"), ("Norvale", "buy", "73219 Quorvex")]
    assert encoder.unseen(events).tolist() == [False, True, True]
    assert encoder.unseen_slots(events)[1:].tolist() == [[True, False, False], [False, False, True]]


def test_stored_vectors_are_those_of_the_tuples(encoder, linked_run, news):
    tuples = [(record["actor"], record["action"], record["object"]) for record in news()]
    np.testing.assert_array_equal(
        np.concatenate(stored_vectors(Run(linked_run), encoder.method)), encoder.encode(tuples)
    )


def test_the_module_gives_the_same_vectors_and_takes_gradients(encoder):
    vectors = encoder.module(encoder.batch([FACT]))
    np.testing.assert_allclose(vectors.detach(), encoder.encode([FACT]), atol=1e-5)
    gradients = torch.autograd.grad(vectors.sum(), list(encoder.module.parameters()), allow_unused=True)
    assert any(gradient is not None and not gradient.is_sparse and gradient.any() for gradient in gradients)


def test_a_saved_or_pickled_encoder_is_the_same_and_holds_no_news(encoder, tmp_path):
    encoder.save(tmp_path / "encoder")
    for copy in (kgevent.load(tmp_path / "encoder"), pickle.loads(pickle.dumps(encoder))):
        np.testing.assert_array_equal(copy.encode([FACT]), encoder.encode([FACT]))
    stored = [path for path in (tmp_path / "encoder").rglob("*") if path.is_file()]
    assert {path.suffix for path in stored} <= {".json", ".safetensors", ".npy", ".parquet"}
    assert not any(b"faulty heaters" in path.read_bytes() for path in stored)


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.text(), st.none() | st.text()), min_size=1, max_size=6))
def test_no_text_is_zeros(encoder, items):
    vectors = encoder.encode_news(*zip(*items, strict=True))
    assert vectors.shape == (len(items), encoder.dim) and vectors.dtype == np.float32
    assert np.isfinite(vectors).all() and vectors.any(axis=1).all()


def test_a_texts_vector_depends_on_that_text_alone(encoder):
    texts = ["Quorvex and the road ahead", "Norvale sues Brightwell over patents", "", None]
    alone = [encoder.encode_news([text], "Norvale")[0] for text in texts]
    np.testing.assert_array_equal(encoder.encode_news(pd.Series(texts), "Norvale"), alone)


def test_texts_get_mean_word_vectors(encoder):
    plant, dividend, both, empty = encoder.encode_texts(["Plant", "dividend", "plant, dividend!", ""])
    np.testing.assert_allclose(both, (plant + dividend) / 2, atol=1e-6)
    assert plant.any() and not empty.any()


@pytest.fixture(scope="module")
def two_futures(make_run, news):
    """The same January, then different news; in the second run that news comes first in the file."""
    later = news(40, seed=2, start=date(2024, 2, 1), companies=["Norvale", "Quorvex", "Dravik"])
    return make_run(news() + news(30, 1, date(2024, 2, 1)), link=True), make_run(later + news(), link=True)


@pytest.mark.parametrize(
    "options", [{"method": method} for method in OF_EVENTS] + [{"objective": "margin", "epochs": 2}]
)
def test_later_news_changes_nothing_in_a_fit(two_futures, options, small_words):
    cheap = {} if "objective" in options or options["method"] == "discrete" else {"words": small_words}
    early = EmbedSettings(until="2024-01-31", max_events=60, dim=None if cheap else 12, **options, **cheap)
    first, second = (fit_encoder(Run(run), early) for run in two_futures)
    assert first.fit == second.fit and first.until == "2024-01-30" and first.fit.events == 60
    torch.testing.assert_close(first.module.state_dict(), second.module.state_dict(), rtol=0, atol=0)
    events = [FACT, ("Quorvex", "sues", "Dravik")]
    np.testing.assert_array_equal(first.encode(events), second.encode(events))
    np.testing.assert_array_equal(*(encoder.encode_news("Quorvex sues Dravik") for encoder in (first, second)))
    assert second.unseen(events).tolist() == [False, True]
