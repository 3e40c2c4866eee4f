import numpy as np
import pytest
import torch

import kgevent
from kgevent.embedding.inputs import as_table
from kgevent.embedding.networks.tensor import TensorBlock
from kgevent.embedding.training import contrastive, loop, margin
from kgevent.embedding.words.sources import file_words

FACT = [("Norvale", "buy", "Brightwell")]


@pytest.mark.parametrize("rank", [0, 3])
def test_a_block_is_the_published_formula(rank):
    torch.manual_seed(0)
    block, x, y = TensorBlock(4, 5, rank), torch.randn(6, 2, 4), torch.randn(6, 4)
    for weights in block.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    low_rank = rank and torch.einsum("xr,yr,ri->ixy", block.left, block.right, block.mix) * rank**0.5
    tensor = low_rank if rank else block.tensor.permute(2, 1, 0)
    for view in range(2):
        linear = torch.cat([x[:, view], y], 1) @ torch.cat([block.left_weight, block.right_weight])
        expected = torch.tanh(torch.nn.functional.bilinear(x[:, view], y, tensor, block.bias) + linear)
        torch.testing.assert_close(block(x, y)[:, view], expected)


@pytest.mark.parametrize("block", ["actor_block", "object_block", "event_block"])
def test_training_reaches_the_vectors_through_each_tensor(ntn, untrained, linked_run, block):
    reset = kgevent.load(linked_run, "ntn")
    for name in ("left", "right", "mix"):
        getattr(getattr(reset.network, block), name).data = getattr(getattr(untrained.network, block), name).data
    assert np.linalg.norm(reset.encode(FACT) - ntn.encode(FACT)) > 0.005


def test_margin_has_the_papers_shape_learns_and_leaves_words_frozen(make_run, small_words):
    run = make_run()
    encoder = kgevent.embed(run, objective="margin", words=small_words, epochs=20, dim=16)
    losses = encoder.fit.losses
    assert losses[-1]["hinge"] < 0.8 * losses[0]["hinge"] and losses[0]["penalty"] > 0
    np.testing.assert_array_equal(encoder.module.slots.words.detach(), file_words(small_words).with_spelling_rows())
    paper = kgevent.embed(run, objective="margin", epochs=1)
    assert paper.settings.words == "skipgram" and paper.module.actor_block.tensor.shape == (100, 100, 100)


def test_events_that_meet_the_margin_cause_no_update(make_run, small_words):
    encoder = kgevent.embed(make_run(), objective="margin", words=small_words, epochs=1, dim=8)
    objective = margin.Margin(encoder.module, encoder.lookup.rows(as_table(FACT)), file_words(small_words), seed=0)
    outcomes = set()
    for sign in (1e6, -1):  # whichever way the scores fall, one sign meets the margin
        objective.score.data *= sign
        losses = objective.losses(np.array([0]), np.random.default_rng(0))
        outcomes.add((losses["hinge"].item() == 0, losses["penalty"].item() == 0))
    assert outcomes == {(True, True), (False, False)}


def test_published_kgeb_reaches_events_through_the_word_table(linked_run, make_run, small_words):
    encoder = kgevent.embed(make_run(link=True), "kgeb", objective="margin", words=small_words, epochs=15, dim=8)
    assert encoder.fit.losses[-1]["facts"] < encoder.fit.losses[0]["facts"]
    assert not encoder.module.slots.links.any()
    assert not np.array_equal(encoder.module.slots.words.detach(), file_words(small_words).with_spelling_rows())


def test_reports_of_one_story_are_paired(ntn):
    actions = ["raises", "cuts", "lifts", "does not raise", "raises"]
    rows = ntn.lookup.rows(as_table([("Norvale", action, "its forecast") for action in actions]))
    table = ntn.module.slots.words.detach().numpy()
    assert contrastive.story_partners(rows, np.array([1, 1, 1, 1, 2]), table).tolist() == [2, 1, 0, 3, 4]


def test_training_stops_early_at_its_best_epoch(make_run, small_words, monkeypatch):
    run, scores = make_run(), iter([3.0, 1.0, 2.0, 1.5, 3.0, 1.0])
    monkeypatch.setattr(loop.Trainer, "_validate", lambda self: next(scores))
    stopped = kgevent.embed(run, words=small_words, epochs=50)
    assert [epoch["validation"] for epoch in stopped.fit.losses] == [3.0, 1.0, 2.0, 1.5]
    np.testing.assert_array_equal(stopped.encode(FACT), kgevent.embed(run, words=small_words, epochs=2).encode(FACT))


@pytest.mark.parametrize("options", [{"method": "kgeb"}, {"objective": "margin"}])
def test_an_interrupted_fit_resumes_to_the_same_vectors(make_run, small_words, monkeypatch, options):
    run, options = make_run(link=True), {"words": small_words, "epochs": 4, "dim": 12, **options}
    unbroken = kgevent.embed(run, name="unbroken", **options)
    epoch, begun = loop.Trainer._epoch, []

    def interrupted_once(trainer, number):
        begun.append(number)
        if begun == [1, 2, 3]:
            raise KeyboardInterrupt
        return epoch(trainer, number)

    monkeypatch.setattr(loop.Trainer, "_epoch", interrupted_once)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        kgevent.embed(run, name="broken", **options)
    resumed = kgevent.embed(run, name="broken", **options)
    assert begun[:4] == [1, 2, 3, 3] and resumed.fit.losses == unbroken.fit.losses
    np.testing.assert_array_equal(resumed.encode(FACT), unbroken.encode(FACT))
    assert not list(run.glob("checkpoints/*"))


def test_the_seed_decides_the_vectors_and_global_generators_are_left_alone(make_run, small_words):
    run, state = make_run(), torch.get_rng_state()
    first, same, other = (
        kgevent.embed(run, name=name, words=small_words, seed=seed).encode(FACT)
        for name, seed in (("first", 1), ("same", 1), ("other", 2))
    )
    assert (first == same).all() and (first != other).any() and torch.equal(state, torch.get_rng_state())
