"""Write what a release stores, with the results that it gives, as an archive for test_stored_by_releases.py.

Run it with that release installed:  python write_fixture.py format-1.tar.xz
"""

import json
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import kgevent
from kgevent.kb.load import load_graph
from kgevent.kb.transe import TransESettings, fit_transe
from kgevent.predictors.planted import write_planted

TRIPLES = [["Norvale", "buys", "Brightwell"], ["Corvane", "won't cut", "its dividend"], ["Quorvex", "fell", ""]]
METHODS = {"ntn": 6, "kgeb": 6, "transe": 6, "multichannel": 9, "words": 2, "discrete": 16}
MODELS = {"dnn": "discrete", "cnn": "ntn", "kdtcn": "words", "han": "text", "gat": "transe", "tsdoc": "words"}


def write_all():
    planted = write_planted(".", companies=4, days=70)
    rows = [json.loads(line) for line in planted.news.read_text().splitlines()]
    rows[0]["published"] = "2021-01-04T00:00:00Z"
    planted.news.write_text("".join(json.dumps(row) + "\n" for row in rows))
    words = ["buy", "sue", "raise", "cut", "win", "norvale", "contract", "dividend"]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(len(words), 2)).round(3), words)
    table.to_csv("words.txt", sep=" ", header=False)
    kgevent.extract_news(planted.news, "run", workers=1)
    kgevent.link("run", planted.companies)
    expected = {
        "documents": kgevent.Run("run").documents().to_pylist(),
        "triples": TRIPLES,
        "encoded": {},
        "models": {},
    }
    expected["events"] = kgevent.Run("run").events().to_pylist()
    for method, dim in METHODS.items():
        source = None if method == "discrete" else "words.txt"
        encoder = kgevent.embed("run", method, dim=dim, words=source, until="2021-02-26")
        expected["encoded"][method] = encoder.encode(TRIPLES).tolist()
    for model, method in MODELS.items():
        dates = {"train_until": "2021-02-26", "valid_until": "2021-03-19"}
        predictor = kgevent.train("run", model, planted.prices, method=method, width=4, seeds=1, epochs=1, **dates)
        figures = kgevent.backtest("run", model, top_k=1).to_dict()["strategies"] if model != "tsdoc" else None
        expected["models"][model] = {"scores": predictor.scores.score.tolist(), "backtest": figures}
    shutil.rmtree("run/cache", ignore_errors=True)
    kgevent.export("run", "encoder", "encoder", method="kgeb")
    graph = load_graph(planted.companies)
    graph.save("graph")
    vectors = fit_transe(graph, TransESettings(dim=4, epochs=1))
    vectors.save("transe")
    expected |= {"facts": list(graph.facts()), "Norvale": vectors["Norvale"].tolist()}
    Path("expected.json").write_text(json.dumps(expected))


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    archive = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder, tarfile.open(archive, "w:xz") as tar:
        os.chdir(folder)
        write_all()
        tar.add(".", filter=anonymous)
