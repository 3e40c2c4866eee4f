"""A stock's articles as sentences of words, for the model that reads them whole."""

import re
import tomllib
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import torch

from kgevent.embedding.encoder import Encoder
from kgevent.predictors.models.batch import OTHER
from kgevent.predictors.samples.news import StockNews
from kgevent.predictors.samples.stock_words import Names, names_of, words
from kgevent.predictors.samples.vectors import Items, Sentences, latest
from kgevent.records import TEXT_FIELDS

MAX_SENTENCES = 50
MAX_TOKENS = 50
MAX_VOCABULARY = 10_000
_MIN_COUNT = 5
_TONE_COLUMNS = {"up": (0, 1), "down": (0, -1), "cues": (1, 0)}
# A stop ends a sentence unless it closes an initial or a short title such as "Mr." or "Inc.".
_BREAK = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|Co|No)\.)(?<!\b(?:Inc|Mrs|Ltd)\.)(?<!\bCorp\.)"
                    r"[\"”']?\s+(?=[\"“']?[A-Z0-9])|\n\s*\n|\s\*\s")  # fmt: skip


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _BREAK.finditer(text):
        yield start, found.start()
        start = found.end()
    yield start, len(text)


def _tones() -> dict[str, tuple[int, int]]:
    """Each listed word's two last columns: whether it is a cue, and its tone."""
    lists = tomllib.loads(files("kgevent.predictors").joinpath("data/tone.toml").read_text(encoding="utf-8"))
    return {word: _TONE_COLUMNS[name] for name, listed in lists.items() for word in listed.split()}


def name_code(ticker: np.ndarray, word: np.ndarray, following: np.ndarray | int, size: int) -> np.ndarray:
    return (ticker * size + word) * size + following


@dataclass
class WordInputs:
    """A word's row is its vector, then `_tones`. Rows 1, 2, ... are the training period's words, commonest first."""

    encoder: Encoder
    limit: int | None
    names: Names
    state: dict[str, Any] = field(default_factory=dict)

    def fit(self, news: StockNews, last_training_day: int) -> Items:
        documents = latest(news.documents, self.limit)
        sentences, tokens, starts, found = _split(news, np.unique(documents.document))
        in_training = np.repeat(news.corpus.days[sentences.document] <= last_training_day, np.diff(starts))
        counts = np.bincount(tokens[in_training], minlength=len(found))
        frequent = np.argsort(-counts, kind="stable")[: min((counts >= _MIN_COUNT).sum(), MAX_VOCABULARY)]
        vocabulary = [found[word] for word in frequent]
        scale = float(self.encoder.encode_texts(vocabulary).std()) if vocabulary else 0
        self.state |= {"vocabulary": vocabulary, "scale": scale or 1.0, "tones": _tones()}
        return self._items(news, documents, sentences, tokens, starts, found)

    def items(self, news: StockNews) -> Items:
        documents = latest(news.documents, self.limit)
        return self._items(news, documents, *_split(news, np.unique(documents.document)))

    def _items(
        self,
        news: StockNews,
        documents: pd.DataFrame,
        sentences: pd.DataFrame,
        tokens: np.ndarray,
        starts: np.ndarray,
        found: list[str],
    ) -> Items:
        named = [
            (number, name.split())
            for number, ticker in enumerate(news.tickers)
            for name in names_of(self.names, ticker)
        ]
        name_words = [word for _, name in named for word in name]
        ids = {
            word: row for row, word in enumerate(dict.fromkeys(["", *self.state["vocabulary"], *found, *name_words]))
        }
        used = list(dict.fromkeys([*found, *name_words]))
        vectors, tones = self.encoder.encode_texts(used) / self.state["scale"], self.state["tones"]
        matrix = np.zeros((len(ids), vectors.shape[1] + 2), dtype=np.float32)
        matrix[[ids[word] for word in used]] = np.column_stack([vectors, [tones.get(word, (0, 0)) for word in used]])
        owners, firsts, seconds = np.array([(number, ids[name[0]], ids["".join(name[1:])]) for number, name in named]).T
        firms = pd.DataFrame(matrix[firsts] + matrix[seconds]).groupby(owners).mean().to_numpy(np.float32, copy=True)
        tokens = np.array([ids[word] for word in found], dtype=np.int32)[tokens]
        codes = np.unique(name_code(owners, firsts, seconds, len(ids)))
        frame = _with_roles(news, documents[["ticker", "day", "document"]].merge(sentences, on="document"))
        return Items(frame, torch.from_numpy(matrix), Sentences(tokens, starts, codes, torch.from_numpy(firms)))


def _split(news: StockNews, rows: np.ndarray) -> tuple[pd.DataFrame, np.ndarray, np.ndarray, list[str]]:
    """The sentences of these documents, their tokens end to end, where each starts, and the word of each token."""
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    lines: list[tuple] = []
    tokens, starts = array("i"), [0]
    columns = [column.to_pylist() for column in news.corpus.documents.select(TEXT_FIELDS).take(rows).columns]
    for row, (title, abstract, body) in zip(rows.tolist(), zip(*columns, strict=True), strict=True):
        spans = [("title", title, (0, len(title)))]
        for name, text in (("abstract", abstract), ("body", body)):
            spans += [(name, text, span) for span in islice(sentence_spans(text), MAX_SENTENCES)]
        first = len(lines)
        for name, text, (start, end) in spans:
            if len(lines) - first < MAX_SENTENCES and (sentence := words(text[start:end])[:MAX_TOKENS]):
                # Without a body, the headline guides the reading of the lead.
                in_abstract = len(lines) == first or (name == "abstract" and bool(body))
                lines.append((row, len(lines), name, start, end, in_abstract))
                tokens.extend(map(ids.__getitem__, sentence))
                starts.append(len(tokens))
    types = {"document": int, "row": int, "field": str, "start": int, "end": int, "in_abstract": bool}
    sentences = pd.DataFrame(lines, columns=list(types)).astype(types)
    return sentences, np.array(tokens, dtype=np.int32), np.array(starts), list(ids)


def _with_roles(news: StockNews, frame: pd.DataFrame) -> pd.DataFrame:
    """Give each sentence the event in it that says most about the stock's role."""
    table = news.corpus.events.select(["field", "action_span"]).take(news.events.event.to_numpy())
    places = pc.list_element(table["action_span"], 0).fill_null(0).to_numpy()
    events = news.events[["ticker", "document", "event", "role"]]
    events = events.assign(field=pd.Series(table["field"].to_pylist(), dtype=str), place=places)
    pairs = frame[["ticker", "document", "field", "row", "start", "end"]].merge(events)
    inside = pairs[(pairs.start <= pairs.place) & (pairs.place < pairs.end)].sort_values("role", kind="stable")
    frame = frame.merge(inside.drop_duplicates(["ticker", "row"])[["ticker", "row", "event", "role"]], how="left")
    frame = frame.fillna({"event": -1, "role": OTHER}).astype({"event": int, "role": int})
    return frame.sort_values(["ticker", "day", "row"], ignore_index=True)
