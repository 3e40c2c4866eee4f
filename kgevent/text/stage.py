"""The extraction stage: a run's documents -> its events, shard by shard, and their repeat marks."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from kgevent.collector import collector_paused
from kgevent.console import progress
from kgevent.errors import KgeventError, check_choice
from kgevent.records import TEXT_FIELDS, Document, Event, to_documents, to_table
from kgevent.store import files
from kgevent.store.atomic import atomic, drop_earlier
from kgevent.store.repeats import REPORT_COLUMNS, Reports, find_repeats
from kgevent.store.run import Run
from kgevent.store.shards import Shard, ShardFiles
from kgevent.store.workers import Workers
from kgevent.text.extractor import Extractor, prepare
from kgevent.text.language import is_english

PARSERS = ("spacy", "stanza")


@dataclass(frozen=True)
class ExtractSettings:
    fields: Sequence[str] | None = None  # None: the title, or the text where there is no title
    parser: str = "spacy"
    hypernym_depth: int = 0
    types: str = ""  # the text of the user's file of event types

    def __post_init__(self) -> None:
        check_choice("parser", self.parser, PARSERS)
        for field in self.fields or ():
            check_choice("field", field, TEXT_FIELDS)
        if self.hypernym_depth < 0:
            raise KgeventError(f"--hypernym-depth must be 0 or more, not {self.hypernym_depth}.")
        if self.fields is not None:
            object.__setattr__(self, "fields", tuple(field for field in TEXT_FIELDS if field in self.fields) or None)


_extractor = lru_cache(1)(Extractor)  # a worker keeps its parser between shards


def find_events(documents: Sequence[Document], settings: ExtractSettings) -> list[list[Event] | None]:
    """Each document's events, or None if it is not in English."""
    english = [
        bool(document.triple or document.conllu)
        or is_english(document.title or document.abstract or document.body, document.language)
        for document in documents
    ]
    readable = [document for document, keep in zip(documents, english, strict=True) if keep]
    found = iter(
        _extractor(settings.parser, settings.hypernym_depth, settings.types).extract(readable, settings.fields)
    )
    return [next(found) if keep else None for keep in english]


@collector_paused()
def extract_shard(source: ShardFiles, target: ShardFiles, settings: ExtractSettings, shard: Shard) -> Shard:
    found = find_events(to_documents(files.read_parquet(source.path(shard))), settings)
    rows = [row for row, events in enumerate(found, shard.first_row) for _ in events or ()]
    table = to_table([event for events in found for event in events or ()])
    counts = {"no_event": found.count([]), "not_english": found.count(None)}
    table = table.append_column("doc_row", pa.array(rows, pa.int64()))
    files.write_parquet(target.path(shard), table.replace_schema_metadata({k: str(v) for k, v in counts.items()}))
    return shard


def extract_shards(run: Run, settings: ExtractSettings, shards: Iterable[Shard], workers: Workers) -> None:
    """Write the events of `shards`, which may still be arriving, then bring the repeat marks up to date."""
    prepare(settings.parser)
    with progress("Extracting documents") as advance:
        for shard in workers.map(partial(extract_shard, run.document_files, run.event_files, settings), shards):
            advance(shard.documents)
    if run.shards:
        _mark_repeats(run, run.repeats_path)
    run.event_files.drop_stale()


def _mark_repeats(run: Run, path: Path) -> None:
    reports = [Reports.of(run.shard_events(shard, REPORT_COLUMNS, links=False)) for shard in run.shards]
    repeats = find_repeats(Reports(*map(np.concatenate, zip(*reports, strict=True))))
    parts = np.split(repeats, np.cumsum([len(part.stories) for part in reports])[:-1])
    with atomic(path) as partial_path, partial_path.open("wb") as stream:
        np.savez_compressed(stream, allow_pickle=False, **{str(number): part for number, part in enumerate(parts)})
    drop_earlier(path)


def stored_settings(run: Run) -> ExtractSettings:
    stored = run.manifest.get("extract", {})
    return ExtractSettings(**{name: stored[name] for name in asdict(ExtractSettings()) if name in stored})
