"""News vectors in a linear model again, on paragraphs and whole articles."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import own_model
from benchmarks.harness import Bench, Line, json_lines
from benchmarks.linear_probes import FEW_LABELS, Task
from kgevent.embedding.settings import EmbedSettings
from kgevent.embedding.stage import fit_encoder

Labelled = list[tuple[str, str]]  # text and label
_MOST_OF_A_TOPIC = {"training": 400, "test": 150}  # or else two topics would be most of Reuters-21578


def quality(bench: Bench) -> Iterator[Line]:
    for number, (name, train, test) in enumerate(_sets(bench)):
        texts, labels = map(list, zip(*train, *test, strict=True))
        places = np.arange(len(texts))
        splits = [(places < count, [places >= len(train)]) for count in (len(train), FEW_LABELS)]
        task = Task(texts[: len(train)], texts, None, np.array(labels), splits)
        encoder = fit_encoder(own_model.run_of(bench.work / f"prose-{number}", task.unlabelled), EmbedSettings())
        vectors = {
            "kgevent": encoder.encode_news(texts),
            "all-MiniLM-L6-v2": own_model.minilm(task),
            "TF-IDF": own_model.tf_idf(task),
        }
        scores = {system: "{:.3f} / {:.3f}".format(*task.scores(own)) for system, own in vectors.items()}
        yield Line({"Task (training / test texts)": f"{name} ({len(train):,} / {len(test):,})", **scores})


def _sets(bench: Bench) -> Iterator[tuple[str, Labelled, Labelled]]:
    yield "Held out: the company's sector, from a Reuters lead", *_split(_sectors(bench), 5000)
    if not bench.has("prose"):
        return
    folder = bench.data / "prose"
    reviews = [(path.read_text("latin-1"), path.parent.name) for path in sorted(folder.glob("movie_reviews/*/*.txt"))]
    yield "Held out: whether a film review is good", *_split(reviews, 1400)
    articles = [_articles(folder / "reuters", part) for part in _MOST_OF_A_TOPIC]
    yield "The topic of a Reuters-21578 article", *articles
    firsts = [
        [(re.split(r"(?<=[a-z]{3})\. ", text)[0][:400] + ".", topic) for text, topic in part] for part in articles
    ]
    yield "The same, from its first sentence", *firsts
    for name, files in {
        "Whether a sentence of a review is good": "sentence_polarity/rt-polarity.*",
        "Whether a sentence is an opinion": "subjectivity/*.5000",
    }.items():
        paths = sorted(folder.glob(files))
        yield (
            name,
            *_split([(line, path.name) for path in paths for line in path.read_text("latin-1").split("\n")], 5000),
        )


def _split(rows: Labelled, train: int, test: int = 2000) -> tuple[Labelled, Labelled]:
    rows = [(" ".join(text.split()), label) for text, label in dict(rows).items() if text.strip()]
    random.Random(0).shuffle(rows)
    return rows[:train], rows[train : train + test]


def _sectors(bench: Bench) -> Labelled:
    companies = pd.read_csv(bench.data / "news/stocknet/companies.tsv", sep="\t").rename(columns=str.lower)
    sectors = dict(zip(companies.symbol.str.lstrip("$"), companies.sector, strict=True))
    return [
        (row["abstract"], sectors[row["tickers"][0]])
        for row in json_lines(bench.reuters_news)
        if len(row["tickers"]) == 1 and row["tickers"][0] in sectors and row.get("abstract", "").endswith(".")
    ]


def _articles(folder: Path, part: str) -> Labelled:
    """Those with one topic, without their titles."""
    listed = [line.split() for line in (folder / "cats.txt").read_text().splitlines() if line.startswith(part)]
    rows, counts = [], Counter[str]()
    for name, topic, *others in random.Random(0).sample(listed, len(listed)):
        text = " ".join((folder / name).read_text("latin-1").partition("\n")[2].split())
        if not others and len(text) > 80 and counts[topic] < _MOST_OF_A_TOPIC[part]:
            counts[topic] += 1
            rows.append((text, topic))
    return rows
