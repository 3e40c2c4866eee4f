"""News vectors pooled by ticker and trading day, for a model of your own."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy.sparse import csr_array

from kgevent.console import log
from kgevent.embedding.encoder import Encoder
from kgevent.embedding.export import vector_columns
from kgevent.embedding.settings import METHODS
from kgevent.embedding.stage import stored_vectors
from kgevent.errors import KgeventError
from kgevent.pipeline.embed import load, update_vectors
from kgevent.pipeline.link import update_links
from kgevent.predictors.market.sessions import Target, trading_sessions
from kgevent.predictors.models.batch import ACTOR, OBJECT
from kgevent.predictors.samples.documents import news_vectors
from kgevent.predictors.samples.news import Corpus, StockNews
from kgevent.store.run import DEFAULT_RUN, Run
from kgevent.tickers import exchange_of
from kgevent.times import DATE_LENGTH, check_times_are_not_dates, published_by

ALL_NEWS = "^ALL"


def features(
    run: str | Path = DEFAULT_RUN,
    method: str | None = None,
    *,
    target: str = "next-close",
    calendar: str | None = None,
    all_news: bool = False,
    in_sample: bool = False,
) -> pd.DataFrame:
    """Pool the news of each ticker and trading day, with no look-ahead.

    Args:
        run: The run folder.
        method: The name of the vectors. The default is the run's only encoder, or else ntn.
        target: The move that the features are to predict, as in `train`.
        calendar: The exchange of tickers that have no suffix. A suffix names a ticker's own.
        all_news: Whether to add the ticker ^ALL, which pools everything. It is also added if no news has a ticker.
        in_sample: Whether to allow a method that learnt facts from the news with no cut-off.

    Returns:
        A row for each `ticker` and `date` that has fresh news. v0, v1, ... are the mean of what `encode_news` gives
        its texts, about that company. `date` is the first day whose `target` move begins after the news, as in `train`.
        `events`, `as_actor` and `as_object` count the events, without repeats. `fitted` flags rows with news from the
        period that the encoder was fitted on: they are not out of sample.

    >>> table = kgevent.features("kgevent-run", "ntn", target="open-close")
    """
    move, opened = Target(target), Run(run)
    update_links(opened)
    span = pc.min_max(opened.documents(["published"])["published"]).as_py()
    if span["min"] is None:
        raise KgeventError(f"No news in {run} has a date, so none has a trading day. Give each record `published`.")
    method, encoder = _encoder(opened, method, in_sample)
    first, last = (np.datetime64(span[end][:DATE_LENGTH]) for end in ("min", "max"))
    first -= np.timedelta64(21, "D")
    sessions = trading_sessions(calendar, first, last)
    corpus = Corpus.read(opened, sessions, move, 0, len(sessions))
    check_times_are_not_dates(corpus.documents["published"], sessions.zone)
    tickers = corpus.tickers()
    if all_news or not tickers:
        tickers.append(ALL_NEWS)
    news = StockNews.of(corpus, tickers, [ticker for ticker in tickers if ticker.startswith("^")])
    seen = news.documents[news.documents.fresh].join(_event_counts(news), on=["ticker", "document"])
    seen = seen.fillna(0).assign(
        date=lambda frame: sessions.dates[frame.day],
        fitted=lambda frame: published_by(corpus.documents["published"], encoder.until)[frame.document],
    )
    exchanges = np.array([exchange_of(ticker) or "" for ticker in tickers])[seen.ticker]
    for exchange in set(exchanges) - {""}:
        own, rows = trading_sessions(exchange, first, last), exchanges == exchange
        days = own.first_usable(corpus.documents["published"].take(seen.document[rows].to_numpy()), move)
        seen.loc[rows, "date"] = own.dates[days]
    groups = seen.groupby(["date", "ticker"])
    table = groups[["events", "as_actor", "as_object"]].sum().astype(np.int64).assign(fitted=groups.fitted.any())
    means, rows = np.zeros((len(table), encoder.dim), dtype=np.float32), groups.ngroup().to_numpy()
    fields, encoded = opened.manifest["extract"].get("fields"), _stored_networks(opened, method, encoder, corpus)
    for part, vectors in news_vectors(news, seen, encoder, fields, encoded=encoded):
        touched, places = np.unique(rows[part], return_inverse=True)
        means[touched] += csr_array((np.ones(len(part), np.float32), (places, np.arange(len(part))))) @ vectors
    means /= np.bincount(rows, minlength=len(table))[:, None]
    table = table.reset_index()
    table["date"] = table["date"].astype("datetime64[ns]")
    table["ticker"] = pd.array(np.array(tickers, dtype=object)[table.ticker], dtype=str)
    if table.fitted.any():
        log.info(
            f"{table.fitted.sum():,} of {len(table):,} rows hold news that {method} was fitted on; see `embed --until`."
        )
    vectors = pd.DataFrame(means, columns=vector_columns(encoder.dim), copy=False)
    return pd.concat([table, vectors], axis=1)


def _stored_networks(run: Run, name: str, encoder: Encoder, corpus: Corpus) -> np.ndarray:
    """The network's columns of the stored vector of each event in the corpus."""
    rows = pc.index_in(corpus.events["id"], run.events(["id"])["id"].combine_chunks()).to_numpy()
    return np.concatenate([encoder.network_columns(vectors) for vectors in stored_vectors(run, name)])[rows]


def _event_counts(news: StockNews) -> pd.DataFrame:
    events = news.events[~news.events.repeat]
    counts = events.assign(events=1, as_actor=events.role == ACTOR, as_object=events.role == OBJECT)
    return counts.groupby(["ticker", "document"])[["events", "as_actor", "as_object"]].sum()


def _encoder(run: Run, name: str | None, in_sample: bool) -> tuple[str, Encoder]:
    """With no cut-off, a graph method would put each deal in the news into the rows from before it was reported."""
    is_unfitted = name and name not in run.names("vectors") and name in METHODS and "facts" in METHODS[name].READS
    if in_sample or not is_unfitted:
        name = update_vectors(run, name)
        encoder = load(run.path, name)
        if in_sample or not encoder.settings.reads("facts") or encoder.settings.until:
            return name, encoder
    raise KgeventError(
        f"Without a cut-off, {name} puts facts from later news into earlier rows. Fit it with `kgevent embed --until "
        "DATE`, and use the rows after that date. To allow later facts, give --in-sample."
    )
