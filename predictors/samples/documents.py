"""The vector of a document as news about one stock."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from kgevent.embedding.encoder import Encoder
from kgevent.embedding.news import News
from kgevent.predictors.samples.news import StockNews

_CHUNK = 4096


def news_vectors(
    news: StockNews, seen: pd.DataFrame, encoder: Encoder, fields: Sequence[str] | None
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Positions in `seen`, which has ticker and document, with their vectors. An index reads the whole text."""
    corpus, documents = news.corpus, seen.document.to_numpy()
    symbols = np.array([None if ticker.startswith("^") else ticker for ticker in news.tickers], dtype=object)
    named = seen[["ticker", "document"]].join(corpus.party_names(news.tickers), on=["ticker", "document"]).name
    names = np.where(named.isna() | pd.isna(symbols)[seen.ticker], symbols[seen.ticker], named)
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
        yield part, encoder.encode_read(read, rows, names[part].tolist())
