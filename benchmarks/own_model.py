"""News vectors in a user's own linear model, beside MiniLM and TF-IDF, and with each part of ours taken away."""

import copy
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction.text import TfidfVectorizer

import kgevent
from benchmarks import linear_probes as probes
from benchmarks import vector_scores
from benchmarks.harness import Bench, Row
from kgevent.embedding.details import widths
from kgevent.embedding.encoder import Encoder
from kgevent.embedding.sentences import teacher
from kgevent.embedding.settings import EmbedSettings
from kgevent.embedding.stage import fit_encoder
from kgevent.embedding.training.loop import Trainer
from kgevent.predictors.market.grid import Market
from kgevent.predictors.market.sessions import Target
from kgevent.readers.prices import read_prices
from kgevent.store.run import Run
from kgevent.tickers import ticker_key

PARTS = ("network", "meaning", "wording", "signals")
_AROUND = 4  # words on each side of a name


def quality(bench: Bench) -> Iterator[Row]:
    tasks = {"topics": probes.topics(bench.data), "sentiment": probes.company_sentiment(bench.data)}
    runs = [run_of(bench.work / name, task.unlabelled) for name, task in tasks.items()]

    def row(name: str, vectors: Sequence[Any]) -> Row:
        scores = [score for task, own in zip(tasks.values(), vectors, strict=True) for score in task.scores(own)]
        return Row(name, " / ".join(f"{score:.3f}" for score in scores))

    def encoded(encoders: Sequence[Encoder]) -> list[np.ndarray]:
        return [one.encode_news(task.texts, task.names) for one, task in zip(encoders, tasks.values(), strict=True)]

    encoders = [fit_encoder(run, EmbedSettings()) for run in runs]
    ours = encoded(encoders)
    yield row("Default `ntn`", ours)
    yield row("all-MiniLM-L6-v2, of the text and of the words around the name", list(map(minilm, tasks.values())))
    yield row("TF-IDF, of the text and of the words around the name", list(map(tf_idf, tasks.values())))
    for part in PARTS:
        yield row(f"`ntn` without its {part} columns", [_without(part, vectors, encoders[0]) for vectors in ours])
    for name, options in {"`ntn --words spacy`": {"words": "spacy"}, "`ntn --words skipgram`": {"words": "skipgram"},
                          "`kgeb`, on the built-in graph": {"method": "kgeb"}}.items():  # fmt: skip
        yield row(name, encoded([fit_encoder(run, EmbedSettings(**options)) for run in runs]))
    yield from _composition(runs[1], encoders[1], bench)
    yield _market(bench)


def run_of(folder: Path, texts: list[str]) -> Run:
    news = folder.with_suffix(".jsonl")
    news.write_text("".join(json.dumps({"title": text}) + "\n" for text in texts), encoding="utf-8")
    kgevent.extract_news(news, folder)
    kgevent.link(folder)
    return Run(folder)


def _without(part: str, vectors: np.ndarray, encoder: Encoder) -> np.ndarray:
    network = encoder.settings.network_width
    return vectors[:, np.repeat(PARTS, (network, *widths(encoder.dim - network))) != part]


def _sides(task: probes.Task) -> list[list[str]]:
    """The words before each name, and after it."""
    parts = [text.partition(name) for text, name in zip(task.texts, task.names or (), strict=False)]
    before = [" ".join(re.findall(r"\w+|[^\w\s]", part[0])[-_AROUND:]) for part in parts]
    return [before, [" ".join(re.findall(r"\w+|[^\w\s]", part[2])[:_AROUND]) for part in parts]] if parts else []


def minilm(task: probes.Task) -> np.ndarray:
    return np.hstack([teacher().encode(texts) for texts in (task.texts, *_sides(task))])


def tf_idf(task: probes.Task) -> Any:
    train = np.flatnonzero(task.splits[0][0])
    counter = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True, token_pattern=r"\w+|[^\w\s]")
    return hstack(
        [counter.fit([texts[row] for row in train]).transform(texts) for texts in (task.texts, *_sides(task))]
    ).tocsr()


def _composition(run: Run, trained: Encoder, bench: Bench) -> Iterator[Row]:
    with patch.object(Trainer, "run", return_value=[]):
        untrained = fit_encoder(run, EmbedSettings())
    zeroed = copy.deepcopy(trained)
    for block in (zeroed.network.actor_block, zeroed.network.object_block, zeroed.network.event_block):
        block.mix.data.zero_()
    for name, encoder in {"trained": trained, "untrained": untrained, "tensors zeroed": zeroed}.items():
        sets, encode = bench.data / "similarity", encoder.encode
        scores = (
            vector_scores.composition(encode),
            vector_scores.hard(encode, sets),
            vector_scores.transitive(encode, sets)[0],
        )
        yield Row(f"`ntn`, {name}: held-out composition / hard / rho", " / ".join(f"{score:.2f}" for score in scores))


def _market(bench: Bench) -> Row:
    run, news = bench.reuters_run(), bench.data / "news"
    kgevent.link(run, "default")
    kgevent.embed(run, name="early", until=probes.TRAIN_UNTIL)
    table = kgevent.features(run, "early", target="car3")
    prices, index = (read_prices([news / name / "prices.csv.gz"]) for name in ("sp500_stocks", "sp500_index"))
    market = Market.of(prices, None, index)
    table["day"] = pd.Index(market.sessions.dates).get_indexer(table.date.to_numpy().astype("datetime64[D]"))
    table["key"] = table.ticker.map(ticker_key)
    stocks = pd.Index(list(map(ticker_key, market.tickers))).get_indexer(table.key)
    returns = np.where((stocks >= 0) & (table.day >= 0), market.returns(Target("car3"))[table.day, stocks], np.nan)
    table, returns = table[np.isfinite(returns)].reset_index(drop=True), returns[np.isfinite(returns)]
    documents = Run(run).documents(["published", "title", "tickers"]).to_pandas().explode("tickers")
    days = np.searchsorted(market.sessions.dates, documents.published.to_numpy().astype("datetime64[D]"))
    seen = documents.assign(day=days, key=documents.tickers.map(ticker_key)).merge(table[["day", "key"]].reset_index())
    columns, titles = pd.factorize(seen.title)
    pooling = csr_array((np.ones(len(seen)), (seen["index"], columns)), (len(table), len(titles)))
    counter = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    counter.fit(seen.title[seen.published <= probes.TRAIN_UNTIL])
    vectors = (
        table.filter(regex=r"^v\d").to_numpy(),
        pooling @ teacher().encode(titles),
        pooling @ counter.transform(titles),
    )
    ours, sentences, words = (probes.market_reaction(one, table.date.to_numpy(), returns) for one in vectors)
    measure = "Correlation with the three-day abnormal return, Reuters and the S&P 500"
    return Row(measure, f"{ours:.3f}", f"all-MiniLM-L6-v2: {sentences:.3f}; TF-IDF: {words:.3f}")
