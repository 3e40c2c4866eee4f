from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from torch.nn import functional

from kgevent.predictors.explain.attribution import Attributor
from kgevent.predictors.models import MODELS
from kgevent.predictors.models.base import Shape
from kgevent.predictors.samples.dataset import Dataset
from kgevent.predictors.samples.vectors import Items, Sentences
from kgevent.predictors.settings import COMMON_ABLATIONS
from kgevent.predictors.training.loop import self_paced_weights

DAYS, STOCKS, DIM, WINDOW, ROWS = 20, 3, 6, 9, 90
OF_NETWORKS = [name for name in COMMON_ABLATIONS if name != "no-linear-path"]
VARIANTS = [(model, ablation) for model in MODELS for ablation in (None, *OF_NETWORKS, *MODELS[model].ABLATIONS)]


def build(model, ablation=None, items=ROWS):
    """A network with random weights, and random news about three stocks, two of them joined."""
    random, kind = np.random.default_rng(0), MODELS[model]
    torch.manual_seed(0)
    frame = pd.DataFrame({"ticker": random.integers(STOCKS, size=items), "day": random.integers(DAYS, size=items)})
    frame = frame.sort_values(["ticker", "day"], ignore_index=True)
    frame = frame.assign(row=np.arange(items), role=random.integers(3, size=items), document=frame.day)
    frame["in_abstract"] = ~frame.duplicated(["ticker", "day"])
    starts = np.append(0, random.integers(1, 7, ROWS).cumsum())
    sentences = Sentences(random.integers(1, ROWS, starts[-1]), starts, np.array([5 * ROWS]), torch.randn(STOCKS, DIM))
    inputs = Items(frame, torch.randn(ROWS, DIM), sentences if "sentences" in kind.READS else None)
    edges = np.array([[0, 1], [1, 0]]) if "graph" in kind.READS else None
    network = kind(Shape(DIM, 3, WINDOW, 8, 3, (ablation,) if ablation else (), 20)).eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return network, Dataset(inputs, random.normal(size=(DAYS, STOCKS, 3)).astype(np.float32), WINDOW, edges)


def day_batch(dataset, day):
    return dataset.batch(np.full(STOCKS, day), np.arange(STOCKS))


@pytest.mark.parametrize(("model", "ablation"), VARIANTS)
def test_a_sample_does_not_depend_on_the_other_days_of_its_batch(model, ablation):
    network, dataset = build(model, ablation)
    together = network(dataset.batch(np.repeat([2, 12, 15], STOCKS), np.tile(np.arange(STOCKS), 3))).logits
    alone = torch.cat([network(day_batch(dataset, day)).logits for day in (2, 12, 15)])
    torch.testing.assert_close(together, alone)
    if ablation not in (
        None,
        "no-news",
        "no-prices",
        "no-self-pacing",
        "equal-weights",
    ):  # those act outside the network
        assert not torch.allclose(build(model)[0](day_batch(dataset, 15)).logits, alone[-STOCKS:])


@pytest.mark.parametrize("model", list(MODELS))
def test_a_batch_without_news_is_scored_and_explained(model):
    network, dataset = build(model, items=0)
    found = Attributor([network], day_batch(dataset, 12), 0).attribute()
    assert found.score == pytest.approx(found.baseline + found.price)


@pytest.mark.parametrize("model", list(MODELS))
def test_the_integral_adds_up_before_its_error_is_shared_out(model):
    network, dataset = build(model)
    found = Attributor([network], day_batch(dataset, 15), 0).attribute()
    assert abs(found.residual) < 0.03 * (np.abs(found.items).sum() + abs(found.price))
    assert found.score == pytest.approx(found.baseline + found.price + found.items.sum())


@pytest.mark.parametrize("model", list(MODELS))
def test_leaving_an_item_out_equals_never_having_had_it(model):
    network, dataset = build(model)
    batch = day_batch(dataset, 15)
    item = int((batch.cells < WINDOW).sum()) - 1  # the first stock's newest
    fewer = replace(dataset.items, frame=dataset.items.frame.drop(int(batch.items[item])))
    expected = Attributor(
        [network], day_batch(Dataset(fewer, dataset.prices, WINDOW, dataset.edges), 15), 0
    ).attribute()
    assert Attributor([network], batch, 0).scores_without([[0], [item]])[1] == pytest.approx(expected.score, abs=1e-6)


def test_kdtcn_equals_the_full_dilated_causal_convolution():
    network, _ = build("kdtcn")
    full = steps = torch.randn(2, WINDOW, 8)
    for layer, block in enumerate(network.blocks):
        kernel = block.filter.weight.view(8, 2, 8).transpose(1, 2)
        padded = functional.pad(full.transpose(1, 2), (2**layer, 0))
        full = full + block.residual(functional.conv1d(padded, kernel, block.filter.bias, dilation=2**layer).mT.relu())
    torch.testing.assert_close(network.blocks(steps)[:, -1], full[:, -1])


def test_gat_reads_each_day_as_a_gru_would_alone():
    encoder, items = build("gat")[0].within_day, torch.randn(6, 8)
    days, _ = encoder.by_cell(items, torch.tensor([0, 2, 2, 2, 3, 3]), 4)
    alone = [encoder(items[None, span])[0][0] for span in (slice(0, 1), slice(1, 4), slice(4, 6))]
    torch.testing.assert_close(days, torch.stack([alone[0], torch.zeros(8), *alone[1:]]))


def test_self_paced_weights_minimise_the_papers_objective():
    losses, pace, grid = torch.tensor([0.0, 0.3, 0.9, 2.0]), 1.2, torch.linspace(0, 1, 1001)[:, None]
    best = grid[(grid * losses + pace / 2 * (grid**2 - 2 * grid)).argmin(dim=0), 0]
    torch.testing.assert_close(self_paced_weights(losses, pace), best, atol=1e-3, rtol=0)
