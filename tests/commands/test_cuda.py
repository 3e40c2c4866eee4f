"""What only a card can show. On a machine with one, all other tests train on it too, as `auto` is the default."""

import numpy as np
import pytest
import torch

import kgevent
from kgevent.embedding.settings import METHODS
from kgevent.kb.transe import TransESettings, fit_transe
from kgevent.predictors.models import MODELS

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
HEADLINES = ["Norvale buys Brightwell for $2 billion", "Brightwell will not cut its dividend", "Weather"]


@pytest.mark.parametrize("method", list(METHODS))
def test_an_encoder_gives_the_same_vectors_on_the_cpu(run, method):
    kgevent.embed(run, method, name="card", device="cuda")
    encoder, events = kgevent.load(run, "card"), kgevent.extract(HEADLINES[0])
    assert encoder.device.type == "cpu"
    expected = encoder.encode(events), encoder.encode_news(HEADLINES, about="Brightwell")
    encoder.to("cuda")
    np.testing.assert_allclose(encoder.encode(events), expected[0], atol=1e-3)
    np.testing.assert_allclose(encoder.encode_news(HEADLINES, about="Brightwell"), expected[1], atol=1e-3)


@pytest.mark.parametrize("options", [{"method": "ntn"}, {"method": "kgeb"}, {"objective": "margin", "epochs": 2}])
def test_a_seed_repeats_an_encoder(run, options):
    first, second = (kgevent.embed(run, name=name, device="cuda", **options) for name in ("first", "second"))
    np.testing.assert_array_equal(first.encode_news(HEADLINES), second.encode_news(HEADLINES))


@pytest.mark.parametrize("model", list(MODELS))
def test_a_seed_repeats_a_predictor(run, model):
    first, second = (
        kgevent.train(run, model, run / "sample/prices.csv", name=name, seeds=1, epochs=3, device="cuda").scores
        for name in ("first", "second")
    )
    assert first["score"].std() > 0
    np.testing.assert_array_equal(first["score"], second["score"])


def test_a_seed_repeats_transe_and_leaves_the_callers_generator_alone():
    facts = np.random.default_rng(0).integers(0, (50, 3, 50), (3000, 3)).astype(str).tolist()
    torch.manual_seed(7)
    before = torch.cuda.get_rng_state()
    first, second = (fit_transe(facts, TransESettings(device="cuda")) for _ in range(2))
    np.testing.assert_array_equal(first["1"], second["1"])
    assert torch.equal(torch.cuda.get_rng_state(), before)
