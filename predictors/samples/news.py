"""Which news each stock sees, from which trading day, and in which role."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.predictors.market.grid import ticker_positions
from kgevent.predictors.market.sessions import Sessions, Target
from kgevent.predictors.models.batch import ACTOR, OBJECT, OTHER
from kgevent.records import DOCUMENT_SCHEMA, TEXT_FIELDS, digest
from kgevent.store.repeats import Reports, as_integers, find_repeats
from kgevent.store.run import Run
from kgevent.tickers import spellings_by_key
from kgevent.times import known_at

_COLUMNS = ("id", "published", *TEXT_FIELDS, "tickers", "triple")
# Sorting joins the shards into one array, and the bodies of a corpus may pass the 2 GB that a plain one holds.
_SCHEMA = pa.schema(
    (name, pa.large_string()) if name in TEXT_FIELDS else DOCUMENT_SCHEMA.field(name) for name in _COLUMNS
)
# A stock reads this many of a document's events, and then only its own: a roundup may list thousands of each.
_MOST_SHARED = 100

Relink = Callable[[pa.Table, pa.Table], pa.Table]  # events, and the document of each -> the events, linked


@dataclass(frozen=True)
class Corpus:
    """Dated documents in order of time, with their events. An event's `doc_row` is its row in `documents`."""

    documents: pa.Table
    events: pa.Table
    days: np.ndarray  # the first day that may read each document
    known: np.ndarray

    @classmethod
    def read(
        cls, run: Run, sessions: Sessions, target: Target, first: int, last: int, relink: Relink | None = None
    ) -> "Corpus":
        """The news that days `first` to `last` are the first to read. `relink` stands in for the run's links."""
        # The first usable day would otherwise gather all the news from before the prices begin.
        first = max(first, 1 if target.is_event_study else 1 - target.start.offset)
        documents, events, count = [], [], 0
        for number, shard in enumerate(run.shards):
            days = sessions.first_usable(run.shard_documents(shard, ["published"])["published"], target)
            wanted = (days >= first) & (days <= min(last, len(sessions) - 1))
            if number and not wanted.any():
                continue
            shard_documents = run.shard_documents(shard, _COLUMNS)
            found = run.shard_events(shard, links=relink is None)
            found = found.filter(wanted[found["doc_row"].to_numpy() - shard.first_row])
            rows = found["doc_row"].to_numpy() - shard.first_row
            if relink:
                found = relink(found, shard_documents.take(rows))
            documents.append(shard_documents.filter(wanted).cast(_SCHEMA))
            events.append(_with_rows(found, count + wanted.cumsum()[rows] - 1))
            count += int(wanted.sum())
        table, found = pa.concat_tables(documents), pa.concat_tables(events)
        known = known_at(table["published"], sessions.zone)
        order = np.argsort(known, kind="stable")
        rows = np.argsort(order)[found["doc_row"].to_numpy()]
        found = _with_rows(found, rows).take(np.argsort(rows, kind="stable"))
        table = table.take(order)
        return cls(table, found, sessions.first_usable(table["published"], target), known[order])

    def texts(self, rows: np.ndarray) -> list[str]:
        """All the text of these documents."""
        fields = self.documents.select(TEXT_FIELDS).take(rows).columns
        return pc.utf8_trim_whitespace(
            pc.binary_join_element_wise(*fields, pa.scalar("\n", pa.large_string()))
        ).to_pylist()

    def headlines(self, rows: np.ndarray) -> list[str]:
        """The title, or the start of the text where there is none."""
        return [text[:300].partition("\n")[0] for text in self.texts(rows)]

    def tickers(self) -> list[str]:
        """Every ticker that a document lists or an event links to, in the first spelling that a document gives it."""
        columns = [
            pc.list_flatten(self.documents["tickers"]),
            self.events["actor_ticker"],
            self.events["object_ticker"],
            _party_tickers(self.events),
        ]
        named = (ticker for column in columns for ticker in column.drop_null().unique().to_pylist())
        return sorted(spellings_by_key(named).values())

    def linked_events(self, tickers: Sequence[str]) -> pd.DataFrame:
        """Columns ticker and event, for each event with a slot or a party that is linked to one of `tickers`."""
        every, of_parties = np.arange(len(self.events)), pc.list_parent_indices(self.events["parties"]).to_numpy()
        symbols = self.events["actor_ticker"], self.events["object_ticker"], _party_tickers(self.events)
        numbers = np.concatenate([ticker_positions(column, tickers) for column in symbols])
        pairs = pd.DataFrame({"ticker": numbers, "event": np.concatenate([every, every, of_parties])})
        return pairs[numbers >= 0].drop_duplicates()

    def party_names(self, tickers: Sequence[str]) -> pd.Series:
        """By ticker and document: the words by which the document first names that stock."""
        parties, owners = pc.list_flatten(self.events["parties"]), pc.list_parent_indices(self.events["parties"])
        names = pd.DataFrame(
            {
                "ticker": ticker_positions(_party_tickers(self.events), tickers),
                "document": self.events["doc_row"].take(owners).to_numpy(),
                "is_other": pc.not_equal(pc.struct_field(parties, "link"), "self").fill_null(True).to_numpy(),
                "name": pc.struct_field(parties, "text").to_numpy(),
            }
        )
        return (
            names[names.ticker >= 0].sort_values("is_other", kind="stable").groupby(["ticker", "document"]).name.first()
        )

    def tagged(self, tickers: Sequence[str]) -> pd.DataFrame:
        """Columns document and ticker, for each of `tickers` that a document lists."""
        lists = self.documents["tickers"]
        rows, numbers = pc.list_parent_indices(lists).to_numpy(), ticker_positions(pc.list_flatten(lists), tickers)
        return pd.DataFrame({"document": rows, "ticker": numbers})[numbers >= 0]

    def coverage(self, tickers: Sequence[str], indexes: Collection[str] = ()) -> pd.DataFrame:
        """Columns ticker, day, document: each stock's documents, in order. An index has them all."""
        tagged, linked = self.tagged(tickers), self.linked_events(tickers)
        parts = [(tagged.document.to_numpy(), tagged.ticker.to_numpy())]
        parts.append((self.events["doc_row"].to_numpy()[linked.event], linked.ticker.to_numpy()))
        every = np.arange(len(self.documents))
        parts += [(every, np.full_like(every, number)) for number, name in enumerate(tickers) if name in indexes]
        documents, numbers = (np.concatenate(side).astype(np.int64) for side in zip(*parts, strict=True))
        numbers, documents = np.divmod(np.unique(numbers * len(every) + documents), max(len(every), 1))
        pairs = pd.DataFrame({"ticker": numbers, "day": self.days[documents], "document": documents})
        return pairs.sort_values(["ticker", "day", "document"], ignore_index=True)


@dataclass(frozen=True)
class StockNews:
    """A corpus as the stocks see it. Both frames have ticker, day, document, event, role and repeat, and are sorted.

    In `documents`, `event` is the one that gives the stock its role (-1 if there is none), `repeat` marks a text that
    the stock has just seen, and `fresh` a document that tells it something new.
    """

    corpus: Corpus
    tickers: Sequence[str]
    documents: pd.DataFrame
    events: pd.DataFrame

    @classmethod
    def of(cls, corpus: Corpus, tickers: Sequence[str], indexes: Collection[str]) -> "StockNews":
        documents = corpus.coverage(tickers, indexes)
        owners = pd.DataFrame({"document": corpus.events["doc_row"].to_numpy()}).rename_axis("event").reset_index()
        is_early = owners.groupby("document").cumcount() < _MOST_SHARED
        own = corpus.linked_events(tickers).merge(owners[~is_early])
        of_indexes = documents[documents.ticker.isin([n for n, name in enumerate(tickers) if name in indexes])]
        parts = documents.merge(owners[is_early]), documents.merge(own), of_indexes.merge(owners[~is_early])
        events = pd.concat(parts).drop_duplicates(["ticker", "event"])
        events = events.sort_values(["ticker", "day", "event"], ignore_index=True)
        events["role"] = _roles(corpus.events, events, tickers)
        events["repeat"] = _repeats(corpus, events, Reports.of(corpus.events), events.event.to_numpy())
        by_document = ["ticker", "document"]
        leading = events.sort_values("role", kind="stable").drop_duplicates(by_document)
        told = events.groupby(by_document).repeat.all().rename("told")
        documents = documents.merge(leading[[*by_document, "event", "role"]], how="left").join(told, on=by_document)
        documents = documents.fillna({"event": -1, "role": OTHER}).astype({"event": int, "role": int})
        rows, places = np.unique(documents.document, return_inverse=True)
        stories = as_integers([digest(text) for text in corpus.texts(rows)])
        documents["repeat"] = _repeats(corpus, documents, Reports.bare(stories, corpus.known[rows]), places)
        # An article can say something new under a headline that was used before.
        has_body = pc.binary_length(corpus.documents["body"]).to_numpy()[documents.document] > 0
        documents["fresh"] = ~documents.repeat & (has_body | (documents.pop("told") != True))  # noqa: E712
        return cls(corpus, tickers, documents, events)

    def without_news(self) -> list[str]:
        """The tickers that no document is about. A wrong spelling or a missing link leaves a stock so."""
        seen = set(self.documents.ticker.unique().tolist())
        return [ticker for number, ticker in enumerate(self.tickers) if number not in seen]

    def within(self, first: int, last: int, tickers: np.ndarray | None = None) -> "StockNews":
        return self.on(np.arange(first, last + 1), tickers)

    def on(self, days: np.ndarray, tickers: np.ndarray | None = None) -> "StockNews":
        def part(frame: pd.DataFrame) -> pd.DataFrame:
            frame = frame[frame.day.isin(days)]
            return (frame if tickers is None else frame[frame.ticker.isin(tickers)]).reset_index(drop=True)

        return replace(self, documents=part(self.documents), events=part(self.events))


def _with_rows(events: pa.Table, rows: np.ndarray) -> pa.Table:
    return events.set_column(events.column_names.index("doc_row"), "doc_row", pa.array(rows, pa.int64()))


def _party_tickers(events: pa.Table) -> pa.ChunkedArray:
    return pc.struct_field(pc.list_flatten(events["parties"]), "ticker")


def _roles(events: pa.Table, seen: pd.DataFrame, tickers: Sequence[str]) -> np.ndarray:
    """By the slots' links, and else by those of the parties inside them: "Norvale and Corvane cut jobs"."""
    parties, owners = pc.list_flatten(events["parties"]), pc.list_parent_indices(events["parties"]).to_numpy()
    numbers, starts = (
        ticker_positions(pc.struct_field(parties, "ticker"), tickers),
        _bound(pc.struct_field(parties, "span"), 0),
    )
    wanted = seen.event.to_numpy() * len(tickers) + seen.ticker.to_numpy()
    linked, inside = [], []
    for side in ("actor", "object"):
        linked.append(ticker_positions(events[f"{side}_ticker"], tickers)[seen.event] == seen.ticker.to_numpy())
        first, last = (_bound(events[f"{side}_span"], end)[owners] for end in (0, 1))
        is_inside = (numbers >= 0) & (first <= starts) & (starts < last)
        inside.append(np.isin(wanted, (owners * len(tickers) + numbers)[is_inside]))
    return np.select([*linked, *inside], [ACTOR, OBJECT, ACTOR, OBJECT], OTHER)


def _bound(spans: pa.ChunkedArray, end: int) -> np.ndarray:
    return pc.list_element(spans, end).fill_null(-1).to_numpy()


def _repeats(corpus: Corpus, seen: pd.DataFrame, reports: Reports, rows: np.ndarray) -> np.ndarray:
    """Per stock: an update may list a ticker that the first report didn't. `rows` are those of `seen` in `reports`."""
    reports = Reports(*(column[rows] for column in reports))
    codes = pd.factorize(reports.stories)[0] * (seen.ticker.to_numpy().max(initial=0) + 1) + seen.ticker.to_numpy()
    return find_repeats(reports._replace(stories=codes, known=corpus.known[seen.document]))
