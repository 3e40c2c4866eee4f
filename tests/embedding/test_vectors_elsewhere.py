"""Search, exports, DataFrames, scikit-learn and the example scripts."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import kgevent
from kgevent.embedding import export
from kgevent.embedding.search import VectorSearch, highest
from kgevent.store import ingest
from kgevent.store.outputs import Output
from kgevent.store.run import Run

EXAMPLES = Path(__file__).parents[2] / "examples"
TITLES = ["Norvale sues Corvane", "Corvane sues Norvale", "Quarterly calendar", "Norvale sues Corvane",
          "Zentara closes a plant. Zentara raises prices."]  # fmt: skip


@pytest.fixture(scope="module")
def run(make_run):
    """One shard for each title, so that one shard has no events."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ingest, "SHARD_DOCUMENTS", 1)
        run = make_run([{"id": f"n{number}", "title": title} for number, title in enumerate(TITLES)])
    kgevent.embed(run)
    return run


def test_similar_lists_each_fact_once_with_its_headline(cli, run):
    found = [
        json.loads(line) for line in cli("similar", "Norvale sues Corvane", "--run", run, "--json").out.splitlines()
    ]
    assert [match["doc_id"] for match in found] == ["n0", "n1", "n4"] and found[0]["score"] > 0.95
    lines = cli("similar", "Norvale | was sued by | Corvane", "--run", run, "--top", 1).out.splitlines()
    assert len(lines) == 1 and lines[0].endswith("(Corvane | sue | Norvale)  Corvane sues Norvale")


@pytest.mark.parametrize("arguments, message", [([""], "no word"), (["a | b | c", "--method", "nope"], "it has: ntn")])
def test_a_mistaken_search_gets_a_remedy(cli, run, arguments, message):
    with pytest.raises(SystemExit, match=message):
        cli("similar", *arguments, "--run", run)


def test_an_open_index_follows_new_news_and_a_new_fit(make_run):
    run, query = make_run(), ("Quorvex", "sues", "Dravik")
    kgevent.embed(run, "discrete")
    index = kgevent.EventIndex(run)
    assert index.search(query)[0].score < 1
    make_run([dict(zip(("actor", "action", "object"), query, strict=True))], run)
    assert index.search(query)[0].actor == "Quorvex"
    kgevent.embed(run, "discrete", dim=64)
    assert index.search(query)[0].score == 1


def test_search_agrees_with_brute_force_among_many_copies(tmp_path):
    random = np.random.default_rng(0)
    distinct = random.normal(size=(30, 8)).astype(np.float32)
    rows = random.permutation(np.concatenate([np.arange(30), np.zeros(900, int)]))
    for number, part in enumerate(np.split(distinct[rows], 3)):
        np.save(tmp_path / f"{number}.npy", part)
    found = highest(VectorSearch(sorted(tmp_path.iterdir())).cosines(distinct[0]), 905)
    expected = np.argsort(-distinct @ distinct[0] / np.linalg.norm(distinct, axis=1))[:5]
    assert list(dict.fromkeys(rows[found])) == list(expected) and list(found[:901]) == list(np.flatnonzero(rows == 0))


def test_exports_join_vectors_to_events_and_headlines(run, tmp_path):
    opened = Run(run)
    expected, ids = kgevent.load(run).encode(opened.events()), opened.events(["id"])["id"].to_pylist()
    for write, name in ((export.write_npy, "v.npy"), (export.write_parquet, "v.pq"), (export.write_jsonl, "v.jsonl")):
        write(opened, "ntn", Output(tmp_path / name))
    listed, lines = (pd.read_json(tmp_path / name, lines=True, dtype=False) for name in ("v.ids.jsonl", "v.jsonl"))
    parquet = pd.read_parquet(tmp_path / "v.pq")
    for table in (listed, lines, parquet):
        assert list(table.id) == ids and list(table.title) == [TITLES[int(id[1:])] for id in table.doc_id]
    for vectors in (np.load(tmp_path / "v.npy"), np.stack(lines.vector), np.stack(parquet.vector)):
        np.testing.assert_allclose(vectors, expected, atol=1e-7)


def test_documents_get_the_vectors_of_their_texts(run):
    frame = kgevent.document_vectors(run)
    assert list(frame.events) == [1, 1, 0, 1, 2] and list(frame.title) == TITLES
    np.testing.assert_array_equal(frame.filter(regex=r"^v\d"), kgevent.load(run).encode_news(TITLES))


def test_the_transformer_takes_headlines_tuples_and_tables(run):
    transformer = clone(kgevent.EventVectorizer(run)).set_output(transform="pandas")
    documents = kgevent.document_vectors(run).filter(regex=r"^v\d")
    for titles in (TITLES, pd.Series(TITLES), pd.DataFrame({"title": TITLES})):
        pd.testing.assert_frame_equal(transformer.fit_transform(titles), documents, atol=1e-6)
    triple = ("Norvale", "sues", "Corvane")
    for rows in ([triple], np.array([triple]), pd.DataFrame([triple], columns=["actor", "action", "object"])):
        np.testing.assert_allclose(transformer.transform(rows), kgevent.load(run).encode([triple]), atol=1e-6)
    assert transformer.transform(["", None]).to_numpy().any(axis=1).all()


@pytest.fixture(scope="module")
def example_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("examples")


PRINTS = {
    "encode": "Quorvex buys Brightwell (unseen)",
    "dataframes": "2024-02-",
    "sklearn_pipeline": "good bad",
    "fine_tune": "[False, True, False]",
    "own_predictor": "trades at the next price",
    "graph_network": "40 events",
}


@pytest.mark.parametrize("script", sorted(path.stem for path in EXAMPLES.glob("*.py")))
def test_an_example_runs(script, example_folder, monkeypatch, capsys):
    monkeypatch.chdir(example_folder)
    runpy.run_path(str(EXAMPLES / f"{script}.py"))
    assert PRINTS[script] in capsys.readouterr().out
