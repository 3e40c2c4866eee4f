"""What a release stored opens whole in this one, and what its docs showed still imports."""

import json
import shutil
import tarfile
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest

import kgevent
from kgevent.kb.graph import Graph
from kgevent.kb.vectors import EntityVectors
from kgevent.store import files

ARCHIVES = sorted(Path(__file__).parent.glob("format-*.tar.xz"))
DOCUMENTED = """
    extract extract_news link embed load similar EventIndex event_vectors document_vectors EventVectorizer train predict
    explain load_predictor features backtest qlib_signal alphalens_factor report export demo status Run Event Document
    KgeventError pipeline.kb.fetch pipeline.kb.stats pipeline.kb.query pipeline.kb.evaluate records.Event
    kb.linker.Linker kb.load.load_graph kb.transe.TransESettings kb.transe.fit_transe kb.vectors.EntityVectors
    kb.stage.run_graph kb.stage.linked_subgraph kb.companies.company_edges kb.paths.connecting_paths
    kb.export.hetero_data kb.graph.Graph.to_networkx kb.graph.Graph.as_of kb.graph.Graph.subgraph kb.graph.Graph.save
    predictors.planted.write_planted predictors.predictor.Predictor.explain cli.main.main text.component.EventComponent
"""


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name.split(".")[0])
def stored(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.fixture
def expected(stored):
    return json.loads((stored / "expected.json").read_text())


@pytest.mark.parametrize("name", DOCUMENTED.split())
def test_a_documented_name_imports(name):
    assert callable(resolve_name(f"kgevent.{name}"))


def test_documents_events_and_links_are_the_same(stored, expected):
    run = kgevent.Run(stored / "run")
    assert run.documents(list(expected["documents"][0])).to_pylist() == expected["documents"]
    assert run.events(list(expected["events"][0])).to_pylist() == expected["events"]


def test_encoders_graphs_and_entity_vectors_give_the_same(stored, expected):
    for method, vectors in expected["encoded"].items():
        np.testing.assert_allclose(kgevent.load(stored / "run", method).encode(expected["triples"]), vectors, atol=1e-6)
        assert len(kgevent.event_vectors(stored / "run", method)) == len(expected["events"])
    kgevent.load(stored / "encoder").save(stored / "encoder")  # in the present format, over the old one
    exported = kgevent.load(stored / "encoder").encode(expected["triples"])
    np.testing.assert_allclose(exported, expected["encoded"]["kgeb"], atol=1e-6)
    assert [list(fact) for fact in Graph.load(stored / "graph").facts()] == expected["facts"]
    assert EntityVectors.load(stored / "transe")["Norvale"].tolist() == expected["Norvale"]


def test_models_keep_their_scores_explain_them_and_trade_alike(stored, expected):
    for model, results in expected["models"].items():
        predictor = kgevent.load_predictor(stored / "run", model)
        assert predictor.scores.score.tolist() == results["scores"]
        ticker, date, score = predictor.scores[["ticker", "date", "score"]].iloc[9]
        assert predictor.explain(ticker, date).score == pytest.approx(score, abs=1e-5)
        for name, figures in (results["backtest"] or {}).items():
            again = kgevent.backtest(stored / "run", model, top_k=1, until="2022-01-01").strategies[name]
            assert again.annual_return == pytest.approx(figures["annual_return"])


def add_a_day(stored):
    (stored / "today.csv").write_text("date,title,ticker,close\n2021-04-15T14:00Z,Norvale sues Corvane,NOVL,100\n")
    return kgevent.extract_news([stored / "news.jsonl", stored / "today.csv"], stored / "run")


def test_a_run_accepts_more_news_and_no_earlier_score_changes(stored, expected):
    assert add_a_day(stored).added == 1
    assert len(kgevent.event_vectors(stored / "run", "kgeb")) == len(kgevent.Run(stored / "run").events())
    for model, results in expected["models"].items():
        scores = kgevent.predict(stored / "run", model)
        earlier = (scores.date < "2021-04-15").to_numpy()
        np.testing.assert_allclose(scores.score[earlier], np.array(results["scores"])[earlier], atol=1e-6)
    assert kgevent.train(stored / "run", "cnn", stored / "prices.csv", seeds=1, epochs=1).metrics["test"]["n"]


def test_an_upgrade_that_is_stopped_at_any_write_can_be_run_again(stored, monkeypatch, tmp_path_factory):
    """Bringing an old run up to date is its stages' own work, each file of which is written whole or not at all."""
    whole, atomic = shutil.copytree(stored, tmp_path_factory.mktemp("whole") / "copy"), files.atomic
    add_a_day(whole)
    for allowed in range(100):
        folder, left = shutil.copytree(stored, tmp_path_factory.mktemp("stopped") / "copy"), iter(range(allowed))

        def stopping(path, left=left):
            if next(left, None) is None:
                raise KeyboardInterrupt
            return atomic(path)

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(files, "atomic", stopping)
            add_a_day(folder)
            break
        assert len(kgevent.load_predictor(folder / "run", "dnn", warm=False).scores)
        add_a_day(folder)
        pd.testing.assert_frame_equal(*(kgevent.Run(one / "run").events().to_pandas() for one in (folder, whole)))
    assert 5 < allowed < 99


def test_a_run_gains_types_from_its_stored_documents(stored):
    assert not any(kgevent.Run(stored / "run").events(["type"])["type"].to_pylist())
    assert kgevent.extract_news(run=stored / "run").run.types["acquisition"]
    parties = kgevent.Run(stored / "run").events(["parties"])["parties"].to_pylist()
    assert any(party["ticker"] for of_event in parties for party in of_event)
