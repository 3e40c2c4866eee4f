"""The vector of a document as news about one stock."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from kgevent.embedding.details import OF_TEXT
from kgevent.embedding.details.focus import Focus
from kgevent.embedding.details.signals import Signals, of_news
from kgevent.embedding.encoder import Encoder
from kgevent.embedding.news import News
from kgevent.embedding.words.table import unit_rows
from kgevent.predictors.samples.news import Corpus, StockNews

_CHUNK = 4096


def news_vectors(
    news: StockNews,
    seen: pd.DataFrame,
    encoder: Encoder | None,
    fields: Sequence[str] | None,
    *,
    focused: bool = True,
    signals: Signals | None = None,
    encoded: np.ndarray | None = None,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Positions in `seen`, which has ticker and document, with their vectors. The columns of `signals` come last.

    An index reads the whole text, as does every stock unless `focused`. `encoded` is `News.encoded` for the corpus.
    """
    corpus, documents = news.corpus, seen.document.to_numpy()
    order, owners = np.argsort(documents, kind="stable"), corpus.events["doc_row"].to_numpy()
    for first in range(0, len(order), _CHUNK):
        part = order[first : first + _CHUNK]
        used, rows = np.unique(documents[part], return_inverse=True)
        start, end = np.searchsorted(owners, (used[0], used[-1] + 1))
        is_used = np.isin(owners[start:end], used)
        events, texts = (
            corpus.events.slice(start, end - start).filter(is_used),
            corpus.documents.slice(used[0], used[-1] + 1 - used[0]),
        )
        read = News.of_documents(
            texts.take(used - used[0]), events, np.searchsorted(used, owners[start:end][is_used]), fields
        )
        if encoded is not None:
            read = replace(read, encoded=encoded[start:end][is_used])
        names = _names(replace(corpus, events=events), news.tickers, seen.iloc[part]) if focused else [None] * len(part)
        columns = [encoder.encode_read(read, rows, names)] if encoder else []
        if signals:
            found = signals.fold(of_news(read, Focus.of(read, rows, names), signals))
            columns = [*map(unit_rows, columns), found * OF_TEXT.signals]
        yield part, np.hstack(columns)


def _names(corpus: Corpus, tickers: Sequence[str], seen: pd.DataFrame) -> list[str | None]:
    """What each document calls its stock, or else the ticker."""
    symbols = np.array([None if ticker.startswith("^") else ticker for ticker in tickers], dtype=object)[seen.ticker]
    named = seen[["ticker", "document"]].join(corpus.party_names(tickers), on=["ticker", "document"]).name
    return np.where(named.isna() | pd.isna(symbols), symbols, named).tolist()
