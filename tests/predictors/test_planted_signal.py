"""Each model must find a signal that is known to be there, name its cause, and find none where there is none."""

import numpy as np
import pandas as pd
import pytest

import kgevent
from kgevent.predictors.models import MODELS
from kgevent.predictors.planted import write_planted


def scored_causes(world, predictor):
    """The planted moves of the test period, with their scores."""
    causes, sessions = world.causes, predictor.market.sessions
    if predictor.target.is_event_study:  # its date is that of the news, the day before the move
        causes = causes.assign(date=sessions.dates[np.searchsorted(sessions.dates, causes.date) - 1])
    return causes.astype({"date": "datetime64[ns]"}).merge(predictor.scores)


def share_ranked_first(predictor, causes):
    right = causes[np.sign(causes.score) == causes.direction].head(20)
    tops = [predictor.explain(cause.ticker, cause.date).events[0] for cause in right.itertuples()]
    return np.mean([top.text.strip(".") == sentence for top, sentence in zip(tops, right.sentence, strict=True)])


@pytest.mark.parametrize("model", list(MODELS))
def test_every_model_learns_events_and_roles_where_tfidf_cannot(planted, model):
    """From the news and the prices alone: no graph knows these companies."""
    world = planted()
    predictor = kgevent.train(world.run, model, world.prices, seeds=1, epochs=4)
    assert predictor.metrics["test"]["mcc"] >= 0.6
    assert predictor.metrics["baselines"]["tfidf"]["mcc"] < 0.3
    assert "beats the baselines majority class, prices only, TF-IDF" in predictor.metrics["verdict"]
    assert share_ranked_first(predictor.warm(), scored_causes(world, predictor)) >= 0.9


def test_without_roles_the_signal_is_lost(planted):
    world = planted()
    predictor = kgevent.train(world.run, "dnn", world.prices, name="blind", seeds=1, epochs=4, ablations=["no-roles"])
    assert predictor.metrics["test"]["mcc"] < 0.3


@pytest.mark.parametrize(("model", "seeds"), [(model, 5 if model == "dnn" else 1) for model in MODELS])
def test_shuffled_labels_stay_at_chance(planted, model, seeds):
    world = planted()
    options = {"name": "shuffled", "seeds": seeds, "epochs": 1, "shuffle_labels": True, "method": "words"}
    metrics = kgevent.train(world.run, model, world.prices, **options).metrics
    low, high = metrics["test"]["intervals"]["mcc"]
    assert abs(metrics["test"]["mcc"]) < 3.5 / metrics["test"]["n"] ** 0.5 and high - low < 0.3
    assert len(metrics["seeds"]) == seeds
    assert metrics["baselines"]["majority"]["mcc"] == 0


@pytest.mark.parametrize(
    ("scenario", "model", "blinded"),
    [
        ("old", "cnn", {"window": 1}),
        ("old", "kdtcn", {"window": 1}),
        ("noise", "han", None),
        ("neighbour", "gat", {"ablations": ["no-graph"]}),
        ("body", "tsdoc", {"ablations": ["abstract-only"]}),
    ],
)
def test_each_architecture_finds_what_it_was_made_for(planted, scenario, model, blinded):
    size = {"old": {"companies": 60, "days": 400}, "noise": {"companies": 12, "days": 200}}
    world = planted(scenario, **size.get(scenario, {"days": 300}))
    kgevent.link(world.run, world.companies)
    predictor = kgevent.train(world.run, model, world.prices, seeds=1, epochs=8, method="words")
    causes = scored_causes(world, predictor)
    assert np.mean(np.sign(causes.score) == causes.direction) >= 0.85
    assert share_ranked_first(predictor.warm(), causes) >= 0.9
    if blinded:
        other = kgevent.train(
            world.run, model, world.prices, name="blind", seeds=1, epochs=2, method="words", **blinded
        )
        causes = scored_causes(world, other)
        assert np.mean(np.sign(causes.score) == causes.direction) < 0.65


def test_the_generator_is_seeded_and_flips_a_tenth(tmp_path):
    first, again, other = (write_planted(tmp_path / str(n), seed=seed, days=200) for n, seed in enumerate((1, 1, 2)))
    assert first.news.read_bytes() == again.news.read_bytes() != other.news.read_bytes()
    closes = pd.read_csv(first.prices, parse_dates=["date"]).pivot(index="date", columns="ticker", values="close")
    moves = closes.pct_change().stack().loc[list(zip(first.causes.date, first.causes.ticker, strict=True))]
    assert np.mean(np.sign(moves.to_numpy()) != first.causes.direction) == pytest.approx(0.1, abs=0.03)
