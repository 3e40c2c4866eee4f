"""A predictor, a vector method and a news format of the user's own."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
import torch

import kgevent
from kgevent.embedding.settings import METHODS
from kgevent.predictors.models import MODELS
from kgevent.predictors.models.base import Prediction
from kgevent.readers.formats import FORMATS

PACKAGE = """
import kgevent
from torch import nn
from kgevent.embedding.lookup import WordLookup
from kgevent.embedding.methods.base import Fitted, fill_words, table_shape
from kgevent.embedding.networks.slots import Slots
from kgevent.predictors.models.base import Prediction, RoleProjection

class Wire(kgevent.NewsFormat):
    SUFFIXES = (".wire",)
    def records(self, file):
        return (dict(zip(("published", "tickers", "title"), line.split(" ~ "))) for _, line in file.lines())

class SlotsInARow(nn.Module):
    def __init__(self, word_rows, word_dim):
        super().__init__()
        self.slots = Slots(word_rows, word_dim)
    def forward(self, batch):
        return self.slots(batch).flatten(1)

class Row(kgevent.VectorMethod):
    NETWORK = SlotsInARow
    def fit(self, inputs):
        module = SlotsInARow(**table_shape(inputs.words))
        fill_words(module.slots, inputs.words)
        return Fitted(module, table_shape(inputs.words), WordLookup(inputs.words.vocabulary), 3 * inputs.words.dim)

class Linear(kgevent.Network):
    def __init__(self, shape):
        super().__init__(shape)
        self.project = RoleProjection(shape, shape.classes)
    def forward(self, batch):
        return Prediction(self.project.daily_means(batch)[:, -1])
"""
ENTRY_POINTS = """
[kgevent.news_formats]
wire = own:Wire
[kgevent.vector_methods]
row = own:Row
[kgevent.predictors]
linear = own:Linear
"""


@pytest.fixture(autouse=True)
def registries_as_they_were(monkeypatch):
    for registry in (FORMATS, METHODS, MODELS):
        monkeypatch.setattr(registry, "_classes", dict(registry._classes))


@pytest.fixture
def wire(demo, tmp_path):
    rows = map(json.loads, (demo[0] / "sample/news.jsonl").read_text().splitlines())
    (tmp_path / "news").mkdir()
    lines = [f"{row['published']} ~ {','.join(row['tickers'])} ~ {row['title']}\n" for row in rows]
    for number in range(2):
        (tmp_path / f"news/{number}.wire").write_text("".join(lines[number::2]))
    return tmp_path / "news"


def test_classes_are_passed_in(demo, wire, tmp_path):
    own, run = {"__name__": "a_script"}, tmp_path / "run"
    exec(PACKAGE, own)
    for file in wire.iterdir():
        kgevent.extract_news(file, run, format=own["Wire"])
    kgevent.link(run, demo[0] / "sample/companies.csv")
    encoder = kgevent.embed(run, own["Row"], workers=2)
    stored = kgevent.event_vectors(run, "row").filter(regex=r"^v\d")
    np.testing.assert_array_equal(stored, encoder.encode(kgevent.Run(run).events()))
    predictor = kgevent.train(run, own["Linear"], demo[0] / "sample/prices.csv", method=own["Row"], seeds=1)
    assert predictor.metrics["test"]["mcc"] > 0.4 and predictor.explain("NOVL", "2022-12-01").ticker == "NOVL"
    MODELS._classes.pop("linear")  # as in a process that has not seen the class
    assert kgevent.backtest(run, "linear", cost=0).strategies["long-short"].total_return > 0
    with pytest.raises(kgevent.KgeventError, match="kgevent.register"):
        kgevent.load_predictor(run, "linear")


def test_an_installed_package_adds_to_the_commands(demo, wire, tmp_path):
    (tmp_path / "site/own-1.dist-info").mkdir(parents=True)
    (tmp_path / "site/own.py").write_text(PACKAGE)
    (tmp_path / "site/own-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: own\nVersion: 1\n")
    (tmp_path / "site/own-1.dist-info/entry_points.txt").write_text(ENTRY_POINTS)
    train = [
        "train",
        "--model",
        "linear",
        "--method",
        "row",
        "--epochs",
        "1",
        "--prices",
        demo[0] / "sample/prices.csv",
    ]
    for command in (["extract", wire], train):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        subprocess.run([sys.executable, "-m", "kgevent.cli", *command], cwd=tmp_path, env=environment, check=True)
    metrics = json.loads((tmp_path / "kgevent-run/models/linear/metrics.json").read_text())
    assert metrics["method"] == "row" and metrics["test"]["n"] > 300


class Momentum(kgevent.Network):
    DEFAULTS = {"method": "discrete"}

    def __init__(self, shape):
        super().__init__(shape)
        self.head = torch.nn.Linear(shape.price_features, shape.classes)

    def forward(self, batch):
        return Prediction(self.head(batch.prices[:, -1]))


def test_a_network_gets_prices_only_if_it_says_so_and_then_trades_later(run):
    honest = type("Honest", (Momentum,), {"READS": ("prices",)})
    for network, reads in ((Momentum, False), (honest, True)):
        predictor = kgevent.train(
            run, network, run / "sample/prices.csv", seeds=1, epochs=1, ablations="no-linear-path"
        )
        assert (predictor.scores.score.round(6).nunique() > 1) == reads
        assert ("Entry is the open" in str(kgevent.backtest(run, predictor.name, random_runs=0))) == reads


def test_a_built_in_name_is_not_taken_over():
    with pytest.raises(kgevent.KgeventError, match="another `NAME`"):
        kgevent.register(type("Mine", (Momentum,), {"NAME": "cnn"}))
    with pytest.raises(kgevent.KgeventError, match="no subclass"):
        kgevent.register(dict)
