import json
import random
from copy import deepcopy
from datetime import date, timedelta
from unittest.mock import patch

import numpy as np
import pytest

import kgevent
from kgevent.embedding.inputs import as_table
from kgevent.embedding.settings import EmbedSettings
from kgevent.embedding.stage import fit_encoder
from kgevent.embedding.training.contrastive import Contrastive
from kgevent.embedding.training.loop import Trainer
from kgevent.embedding.words.sources import pretrained_words

COMPANIES = ["Norvale", "Brightwell", "Corvane", "Zentara", "Halcyra", "Ostrel"]
ACTIONS = [("buys", None), ("sues", None), ("raises", "its forecast"), ("cuts", "its dividend"), ("closes", "a plant"),
           ("wins", "a contract"), ("will not sell", "its stake"), ("recalls", "faulty heaters")]  # fmt: skip
GRAPH = """
@prefix : <urn:example:> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:founder rdfs:label "founded by" . :industry rdfs:label "industry" . :employer rdfs:label "employer" .
:software rdfs:label "computer software" . :coffee rdfs:label "coffee houses" .
:norvale rdfs:label "Norvale" ; :founder :ruiz ; :industry :software .
:corvane rdfs:label "Corvane" ; :founder :okafor ; :industry :software .
:brightwell rdfs:label "Brightwell" ; :industry :coffee .
:zentara rdfs:label "Zentara" ; :industry :coffee .
:ruiz rdfs:label "Anaya Ruiz" . :okafor rdfs:label "Tobin Okafor" .
"""


def invented_news(count=120, seed=0, start=date(2024, 1, 1), companies=COMPANIES):
    """Ready-made triples, four a day."""
    draw, records = random.Random(seed), []
    for number in range(count):
        (actor, other), (action, object) = draw.sample(companies, 2), draw.choice(ACTIONS)
        day = start + timedelta(number // 4)
        records.append({"id": f"{day}-{number}", "published": str(day), "actor": actor, "action": action,
                        "object": object or other})  # fmt: skip
    return records


@pytest.fixture(scope="session")
def news():
    return invented_news


@pytest.fixture(scope="session")
def make_run(tmp_path_factory):
    """Extract records into a new run, or into `run`, and link it to the invented graph if asked."""

    def make(records=None, run=None, link=False):
        folder = tmp_path_factory.mktemp("embedding")
        (folder / "news.jsonl").write_text("".join(json.dumps(row) + "\n" for row in records or invented_news()))
        run = run or folder / "run"
        kgevent.extract_news(folder / "news.jsonl", run, workers=1)
        if link:
            (folder / "graph.ttl").write_text(GRAPH)
            kgevent.link(run, folder / "graph.ttl", workers=1)
        return run

    return make


@pytest.fixture(scope="session")
def linked_run(make_run):
    """Shared: tests may add vectors under a method's default settings, and nothing else."""
    return make_run(link=True)


@pytest.fixture(scope="session")
def ntn(linked_run):
    return kgevent.embed(linked_run, "ntn")


@pytest.fixture(scope="session")
def untrained(linked_run):
    """The default network as it starts. A test of learning must fail on it."""
    with patch.object(Trainer, "run", return_value=[]):
        return fit_encoder(kgevent.Run(linked_run), EmbedSettings())


@pytest.fixture(scope="session")
def unseen_loss(untrained):
    """An encoder's contrastive loss on other news than it was fitted on."""
    table = as_table(invented_news(400, seed=1))

    def loss(encoder):
        objective = Contrastive(
            deepcopy(untrained.network), encoder.lookup.rows(table), np.arange(400), pretrained_words()
        )
        objective.network = encoder.network
        return sum(objective.losses(np.arange(400), np.random.default_rng(0)).values()).item()

    return loss


@pytest.fixture
def small_words(tmp_path):
    """A GloVe file, which makes a fit much cheaper than the pretrained table does."""
    draw = random.Random(0)
    words = ["buy", "sue", "raise", "cut", "close", "win", "sell", "recall", "forecast", "dividend", "plant",
             "contract", "stake", "Norvale", "corvane"]  # fmt: skip
    lines = [" ".join([word, *(f"{draw.gauss(0, 1):.3f}" for _ in range(12))]) for word in words]
    (tmp_path / "glove.txt").write_text("\n".join(lines) + "\n")
    return tmp_path / "glove.txt"
