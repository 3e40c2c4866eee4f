"""Find the stored events that are nearest a headline, an event or a triple."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kgevent.console import log, printable
from kgevent.embedding.export import described_events
from kgevent.embedding.inputs import as_table
from kgevent.embedding.search import VectorSearch
from kgevent.embedding.stage import saved_at, stored_encoder, vector_files
from kgevent.errors import KgeventError
from kgevent.pipeline.embed import update_vectors
from kgevent.pipeline.extract import extract
from kgevent.records import Event, worded_action
from kgevent.store.run import DEFAULT_RUN, Run

Query = str | Event | Sequence[str]


@dataclass(frozen=True)
class Match:
    """A stored event, its cosine with the query, and its document's headline."""

    score: float
    id: str
    doc_id: str
    published: str | None
    actor: str
    action: str
    predicate: str
    object: str
    negated: bool
    modality: str
    direction: int
    repeat: bool
    title: str
    type: str = ""
    verb_modality: str | None = None
    verb_direction: int | None = None

    def __str__(self) -> str:
        fact = _fact(self.actor, self.predicate, self.object, self.negated, self.verb_modality or self.modality)
        line = f"{self.score:.3f}  {(self.published or '')[:10]:10}  {fact}  {self.title}"
        return printable(line)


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

    def search(self, query: Query, top: int = 10) -> list[Match]:
        """Nearest first; events with the same vector are listed once.

        `query` is a headline, "actor | action | object", a tuple or an Event. Of a headline's events, the first counts.
        """
        if top < 1:
            raise KgeventError(f"--top must be 1 or more, not {top}.")
        if self._version() != self._opened:
            self._open(self._name)
        table = [self._event(query) if isinstance(query, str) else query]
        read = as_table(table).to_pylist()[0]
        del read["direction"]
        log.info(f"Nearest to {_fact(**read)}:")
        events = cache(lambda shard: described_events(self._run, self._run.shards[shard]))
        nearest = self._search.nearest(self._encoder.encode(table)[0], top)
        return [Match(round(score, 4), **events(shard).slice(row, 1).to_pylist()[0]) for shard, row, score in nearest]

    def _event(self, text: str) -> Event | list[str]:
        if text.count("|") == 2 and text.replace("|", "").strip():
            return [part.strip() for part in text.split("|")]
        events = extract([text], parser=self._run.manifest["extract"]["parser"]) if text.strip() else []
        if not events:
            raise KgeventError(f'No event was found in {text!r:.80}. Write it as "actor | action | object".')
        return events[0]


def similar(query: Query, run: str | Path = DEFAULT_RUN, method: str | None = None, *, top: int = 10) -> list[Match]:
    """Find the stored events that are nearest a query. For many queries, keep an `EventIndex`.

    Args:
        query: A headline, "actor | action | object", a tuple or an `Event`.
        run: The run folder.
        method: The name of the vectors. The default is the run's only encoder, or else ntn.
        top: The number of matches.

    Returns:
        The matches, nearest first.

    >>> kgevent.similar("Norvale sues Brightwell", top=3)
    """
    return EventIndex(run, method).search(query, top)


def _fact(actor: str, predicate: str, object: str, negated: bool, modality: str) -> str:
    return f"({actor} | {worded_action(predicate, negated, modality)} | {object})"
