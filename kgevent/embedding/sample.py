"""The news that a fit may see: none from after the cut-off, no repeats, and no more than a cap.

Rows are chosen and ordered by hashes of their own content, so other news in the run changes nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.embedding.inputs import SLOTS, STORED_COLUMNS, as_table
from kgevent.embedding.news import read_fields
from kgevent.embedding.settings import EmbedSettings
from kgevent.embedding.words.vocabulary import split_words, word_hash
from kgevent.errors import KgeventError
from kgevent.records import TEXT_FIELDS, digest
from kgevent.store.repeats import as_integers
from kgevent.store.run import Run
from kgevent.times import DATE_LENGTH, published_by

MAX_TEXTS = 100_000
MAX_TEXT_LENGTH = 600


@dataclass(frozen=True)
class Sample:
    """`events` has `COLUMNS` and `group`, which is equal for one actor's events on one day. A group's rows adjoin."""

    events: pa.Table
    latest: str | None  # the last date that the fit could see, or None if it could see undated news

    def word_hashes(self) -> np.ndarray:
        words = pa.concat_arrays([split_words(self.events[slot]).flatten() for slot in SLOTS]).unique()
        return np.unique(np.array([word_hash(word) for word in words.to_pylist()], dtype=np.int64))


def sample_events(run: Run, settings: EmbedSettings) -> Sample:
    def shards() -> Iterator[pa.Table]:
        for shard in run.shards:
            events = run.shard_events(shard, [*STORED_COLUMNS, "id", "published", "repeat"], links=False)
            yield events.filter(published_by(events["published"], settings.cut_off) & ~events["repeat"].to_numpy())

    def groups(events: pa.Table) -> list[str]:
        days = pc.utf8_slice_codeunits(events["published"], 0, DATE_LENGTH).fill_null("")
        names = pc.replace_substring_regex(pc.utf8_lower(events["actor"]), r"^(?:the |an? )?([\pL\pN]*).*", r"\1")
        names = pc.if_else(pc.equal(names, ""), events["id"], names)
        return pc.binary_join_element_wise(days, names, " ").to_pylist()

    events = _capped(shards(), groups, "id", settings.max_events, settings.seed)
    if not len(events):
        dated = f" dated {settings.until} or earlier. Give a later --until" if settings.until else ". Extract more news"
        raise KgeventError(f"{run.path} holds no events{dated}.")
    return Sample(as_table(events).append_column("group", events["group"]), _latest_date(run, settings.cut_off))


def sample_texts(run: Run, settings: EmbedSettings, fields: Sequence[str] | None) -> list[str]:
    """The start of each document's `fields`, in a random order. None stands for its first one."""

    def shards() -> Iterator[pa.Table]:
        for shard in run.shards:
            documents = run.shard_documents(shard, ["published", *TEXT_FIELDS])
            documents = documents.filter(published_by(documents["published"], settings.cut_off))
            texts = [" ".join(filter(None, own))[:MAX_TEXT_LENGTH] for own in read_fields(documents, fields)]
            yield pa.table({"text": pa.array(texts, pa.string())})

    texts = _capped(shards(), lambda table: table["text"].to_pylist(), "text", MAX_TEXTS, settings.seed)
    return texts["text"].unique().to_pylist()


def _capped(
    tables: Iterable[pa.Table], groups: Callable[[pa.Table], list[str]], tie: str, cap: int, seed: int
) -> pa.Table:
    """The `cap` rows whose groups hash lowest, in that order. At most twice as many are held at once."""

    def lowest(parts: list[pa.Table]) -> pa.Table:
        joined = pa.concat_tables(parts)
        return joined.take(pc.sort_indices(joined, [("group", "ascending"), (tie, "ascending")])[:cap])

    kept: list[pa.Table] = []
    for table in tables:
        kept.append(table.append_column("group", pa.array(as_integers([digest(seed, name) for name in groups(table)]))))
        if sum(map(len, kept)) > 2 * cap:
            kept = [lowest(kept)]
    return lowest(kept).combine_chunks()


def _latest_date(run: Run, until: str | None) -> str | None:
    dates = []
    for shard in run.shards:
        published = run.shard_documents(shard, ["published"])["published"]
        published = published.filter(published_by(published, until))
        if published.null_count:
            return None
        dates.append(pc.max(published).as_py() or "")
    return max(dates)[:DATE_LENGTH]
