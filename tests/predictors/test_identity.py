"""A ticker is one whatever its spelling, a fitted object stays itself, and what is stale is made again."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import kgevent
from kgevent.embedding.sentences import ModelUnavailable
from kgevent.embedding.words import sources
from kgevent.errors import KgeventError
from kgevent.tickers import ticker_key

QUICK = {"seeds": 1, "epochs": 1}


def test_spellings_of_a_ticker():
    assert (
        len({*map(ticker_key, ["BRK.B", "brk-b", "$BRK/B", "BRK B", "NYSE:BRK.B", "BRK-B.US", "BRK/B US Equity"])}) == 1
    )
    assert len({*map(ticker_key, ["7203.T", "7203.jp", "TYO:7203", "7203 JT Equity"])}) == 1
    assert len({*map(ticker_key, ["BA", "BA.L", "BA.A", "US", "N", "O", "T"])}) == 7


def test_prices_under_another_spelling_get_the_same_news_and_scores(small_copy):
    run, prices = small_copy.run, pd.read_csv(small_copy.prices)
    plain = kgevent.train(run, "dnn", prices, **QUICK)
    suffixed = kgevent.train(run, "dnn", prices.assign(ticker=prices.ticker + ".US"), name="us", **QUICK)
    np.testing.assert_array_equal(plain.scores.score, suffixed.scores.score)
    pd.testing.assert_frame_equal(kgevent.predict(run, "us", prices.tail(16)), suffixed.scores.drop(columns="cutoff"))


def test_stocks_without_news_are_counted(cli, small_copy, tmp_path):
    pd.read_csv(small_copy.prices).replace("NOVL", "NVLX").to_csv(tmp_path / "prices.csv", index=False)
    said = cli("train", "--model", "dnn", "--prices", tmp_path / "prices.csv", "--epochs", 1, "--run", small_copy.run)
    assert "1 of 8 stocks have no news: NVLX" in said.err


def test_features_have_one_row_for_both_spellings(write_news, tmp_path):
    titles = {"NRV.B": "Norvale raises prices", "NRV-B": "Norvale cuts jobs"}
    news = [{"published": "2021-03-01", "title": title, "tickers": [ticker]} for ticker, title in titles.items()]
    kgevent.extract_news(write_news(news), tmp_path / "run")
    assert kgevent.features(tmp_path / "run", "discrete")[["ticker", "events"]].values.tolist() == [["NRV.B", 2]]


def test_a_predictor_never_gives_its_successors_results(small_copy):
    run, prices = small_copy.run, small_copy.prices
    first, unread = kgevent.train(run, "dnn", prices, **QUICK), kgevent.load_predictor(run, "dnn", warm=False)
    second = kgevent.train(run, "dnn", prices, horizon=5, **QUICK)
    assert (first.metrics["horizon"], second.metrics["horizon"]) == (1, 5) and not first.scores.equals(second.scores)
    for ask in (lambda: unread.scores, lambda: first.explain("NOVL", "2021-08-02")):
        with pytest.raises(KgeventError, match="trained again"):
            ask()


def write_words(path, seed):
    rows = zip(["buy", "sue", "raise", "cut", "norvale"], np.random.default_rng(seed).normal(size=(5, 8)), strict=True)
    path.write_text("".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in rows))


def test_a_model_follows_the_content_of_a_word_file_and_needs_it_only_once(small_copy, tmp_path):
    scores = []
    for seed in (0, 1):
        write_words(tmp_path / "glove.txt", seed)
        kgevent.embed(small_copy.run, "words", words=tmp_path / "glove.txt")
        (tmp_path / "glove.txt").unlink()
        scores.append(kgevent.train(small_copy.run, "dnn", small_copy.prices, method="words", **QUICK).scores.score)
    assert not scores[0].equals(scores[1])


def test_a_fit_made_without_minilm_is_not_served_once_it_is_there(small_copy, tmp_path, monkeypatch):
    write_words(tmp_path / "glove.txt", 0)
    fallback = sources.file_words(tmp_path / "glove.txt")

    def without_minilm(source):
        if source == "minilm":
            raise ModelUnavailable("No hub.")
        return type(fallback)(fallback.keys, fallback.vectors, source)

    with monkeypatch.context() as patch:
        patch.setattr(sources, "_distilled", without_minilm)
        assert kgevent.embed(small_copy.run, "words").settings.words == "spacy"
    assert kgevent.embed(small_copy.run, "words").settings.words == "minilm"


def test_editing_a_word_list_extracts_again(write_news, tmp_path):
    package = shutil.copytree(Path(kgevent.__file__).parent, tmp_path / "edited/kgevent")
    news, run = write_news(["Norvale tables motion"]), tmp_path / "run"
    kgevent.extract_news(news, run)
    assert "table" not in kgevent.Run(run).events()["predicate"].to_pylist()
    (words,) = package.rglob("headlines.toml")
    words.write_text(words.read_text().replace("[verb_odds]\n", '[verb_odds]\n"4.5" = "tables"\n'))
    command = [sys.executable, "-P", "-m", "kgevent.cli", "extract", news, "--run", run]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(package.parent)}, check=True)
    assert kgevent.Run(run).events()["predicate"].to_pylist() == ["table"]
