"""Find the stored events that are nearest a text, an event or a triple."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.embedding.export import described_events
from kgevent.embedding.search import VectorSearch, highest
from kgevent.embedding.stage import saved_at, stored_encoder, vector_files
from kgevent.embedding.text_query import TextQuery
from kgevent.errors import KgeventError
from kgevent.frames import Results
from kgevent.pipeline.ask import party_table, with_returns
from kgevent.pipeline.embed import update_vectors
from kgevent.predictors.market.exchanges import read_market
from kgevent.questions.filters import Filters, PartyTable
from kgevent.questions.matches import Match
from kgevent.records import Event
from kgevent.store.run import DEFAULT_RUN, Run

if TYPE_CHECKING:
    from kgevent.readers.prices import PriceSource

Query = str | Event | Sequence[str]
_CANDIDATES, _FEWEST_CANDIDATES = 20, 2000  # for each match wanted, and in all
_REREAD = 8  # the sentence model reads one candidate in so many
_MOST_ALIKE = 20_000
ALIKE = 0.7  # of the best matches' score, for an event to be like a text
_PLACE = ("shard", "event_row")


class EventIndex:
    """Hold a run's vectors open for many searches. They are opened again after new news or a new fit.

    Args:
        run: The run folder.
        method: The name of the vectors. The default is the run's only encoder, or else ntn.

    >>> kgevent.EventIndex("kgevent-run").search("Norvale sues Brightwell")
    """

    def __init__(self, run: str | Path = DEFAULT_RUN, method: str | None = None) -> None:
        self._run = Run(run)
        self._open(method)

    def _open(self, method: str | None) -> None:
        self._name = name = update_vectors(self._run, method)
        self._opened = self._version()
        self._encoder = stored_encoder(self._run, name)
        self._search = VectorSearch([vector_files(self._run, name).path(shard) for shard in self._run.shards])

    def _version(self) -> tuple[object, ...]:
        self._run = Run(self._run.path)
        return self._run.event_files, len(self._run.shards), saved_at(self._run, self._name)

    def search(self, query: Query, top: int = 10, **filters: Any) -> Results[Match]:
        """Nearest first. The reports of one story, and the events of one document, are listed once.

        `query` is any text, "actor | action | object", a tuple or an Event. `filters` are those of `kgevent.events`.
        """
        if not isinstance(top, int | np.integer) or top < 1:
            raise KgeventError(f"--top must be 1 or more, not {top!r}.")
        if self._version() != self._opened:
            self._open(self._name)
        chosen = Filters.of(filters)
        table = party_table(self._run, chosen)
        among = (
            self._mask(self.alike(chosen, _PLACE) if chosen.like else table.rows(chosen, _PLACE))
            if chosen.like or chosen.columns
            else None
        )
        text, cosines = self._cosines(query, among)
        count = max(_CANDIDATES * top, _FEWEST_CANDIDATES)
        while True:
            candidates = self._scored(table, text, cosines, count)
            stories = self._stories(text.reread(candidates[: count // _REREAD]) if text else candidates, top)
            if len(stories) == top or len(candidates) < count // _REREAD:
                return Results(self._matches(table, chosen, stories))
            count *= _CANDIDATES

    def alike(self, filters: Filters, columns: Sequence[str]) -> pa.Table:
        """The rows of the party table that pass the filters, `like` among them."""
        table = party_table(self._run, filters)
        # The other filters come afterwards, so that how alike an event is doesn't depend on them.
        candidates = self._scored(table, *self._cosines(str(filters.like), None), _MOST_ALIKE)
        scores = candidates["score"].to_numpy()
        is_alike = self._mask(candidates.filter(scores >= ALIKE * scores[:10].mean()))
        rows = table.rows(
            filters, list(dict.fromkeys([*columns, *_PLACE])), set(self._search.shard_of(np.flatnonzero(is_alike)))
        )
        return rows.filter(is_alike[self._numbers(rows)]).select(columns)

    def _numbers(self, rows: pa.Table) -> np.ndarray:
        """Of the rows' events, in the whole run."""
        return np.asarray(self._search.starts[rows["shard"].to_numpy()] + rows["event_row"].to_numpy())

    def _mask(self, rows: pa.Table) -> np.ndarray:
        mask = np.zeros(self._search.starts[-1], dtype=bool)
        mask[self._numbers(rows)] = True
        return mask

    def _cosines(self, query: Query, among: np.ndarray | None) -> tuple[TextQuery | None, np.ndarray]:
        if isinstance(query, str) and not any(map(str.isalnum, query)):
            raise KgeventError(f'There is no word in {query!r:.80}. Give a text, or "actor | action | object".')
        if isinstance(query, str) and query.count("|") == 2:
            query = [part.strip() for part in query.split("|")]
        text = TextQuery(query, self._encoder) if isinstance(query, str) else None
        return text, self._search.cosines(text.vector() if text else self._encoder.encode([query])[0], among)

    def _scored(self, table: PartyTable, text: TextQuery | None, cosines: np.ndarray, count: int) -> pa.Table:
        """A row for each of the nearest events, with its `score`, highest first."""
        numbers = highest(cosines, count)
        columns = [*_PLACE, "story", "headline", "type", "direction"]
        parts, is_near = [table.schema.empty_table().select(columns)], np.zeros(len(cosines), dtype=bool)
        is_near[numbers] = True
        for shard in np.unique(self._search.shard_of(numbers)).tolist():
            rows = table.group(shard, columns)
            own, firsts = np.unique(self._numbers(rows), return_index=True)
            parts.append(rows.take(firsts[is_near[own]]))
        rows = pa.concat_tables(parts)
        scores = cosines[self._numbers(rows)]
        scores = text.scores(scores, rows) if text else scores
        return rows.append_column("score", pa.array(scores.round(4), pa.float64())).sort_by([("score", "descending")])

    def _stories(self, candidates: pa.Table, top: int) -> list[list[dict[str, Any]]]:
        """The first `top` groups of candidates that share a story, a vector or a headline, each best first."""
        groups: list[list[dict[str, Any]]] = []
        known: dict[object, int] = {}
        vectors = cache(self._search.vectors)
        for row in candidates.to_pylist():
            keys = row["story"], row["headline"], vectors(row["shard"])[row["event_row"]].tobytes()
            number = next((known[key] for key in keys if key in known), len(groups))
            if number == len(groups) == top:
                continue
            groups += [[]] * (number == len(groups))
            groups[number].append(row)
            known.update((key, number) for key in keys[:: 1 if len(groups[number]) == 1 else 2] if key not in known)
        return groups

    def _matches(self, table: PartyTable, filters: Filters, stories: list[list[dict[str, Any]]]) -> Iterator[Match]:
        """Each story's best event, with the tickers and the dates of all its reports within the period."""
        period = Filters(since=filters.since, until=filters.until)
        wanted = pa.array({row["story"] for story in stories for row in story}, pa.string())
        reports = table.rows_with("story", wanted, period, ["story", "published", "ticker"]).to_pylist()
        events = cache(lambda shard: described_events(self._run, self._run.shards[shard]))
        for story in stories:
            best, told = (
                story[0],
                {row["story"] for row in story if row["headline"] != story[0]["headline"]} | {story[0]["story"]},
            )
            own = [report for report in reports if report["story"] in told]
            fields = events(best["shard"]).slice(best["event_row"], 1).to_pylist()[0]
            fields["tickers"] = (
                list(dict.fromkeys(filter(None, (report["ticker"] for report in own)))) or fields["tickers"]
            )
            fields["dates"] = sorted(set(filter(None, (report["published"] for report in own))))
            yield Match(round(best["score"], 4), **fields)


def similar(
    query: Query,
    run: str | Path = DEFAULT_RUN,
    method: str | None = None,
    *,
    top: int = 10,
    prices: "PriceSource | Sequence[PriceSource] | None" = None,
    index: "PriceSource | None" = None,
    calendar: str | None = None,
    **filters: Any,
) -> Results[Match]:
    """Find the stored events that are nearest a query. For many queries, keep an `EventIndex`.

    Args:
        query: Any text, such as a headline, a name or a topic; "actor | action | object"; a tuple; or an `Event`.
        run: The run folder.
        method: The name of the vectors. The default is the run's only encoder, or else ntn.
        top: The number of matches.
        prices: Files or tables. With them, each match has the `returns` of its stocks after each of its dates.
        index: The market's prices. The default is the mean of the stocks.
        calendar: The exchange of tickers that have no suffix.
        **filters: Any of `ticker`, `type`, `role`, `direction`, `status`, `since`, `until` and `like`.

    Returns:
        A list of the matches, nearest first, which has `to_pandas`.

    >>> kgevent.similar("Norvale sues Brightwell", top=3)
    """
    Filters.of(filters)
    market = None if prices is None else read_market(prices, index, calendar)
    matches = EventIndex(run, method).search(query, top, **filters)
    if market is None:
        return matches
    cases = [(n, ticker, day) for n, match in enumerate(matches) for ticker in match.tickers for day in match.dates]
    schema = pa.schema({"match": pa.int64(), "ticker": pa.string(), "published": pa.string()})
    rows = with_returns(
        pa.Table.from_pylist([dict(zip(schema.names, case, strict=True)) for case in cases], schema), market
    )
    rows = rows.filter(rows["car"].is_valid())
    return Results(
        replace(match, returns=rows.filter(pc.equal(rows["match"], number)).drop_columns("match").to_pylist())
        for number, match in enumerate(matches)
    )
