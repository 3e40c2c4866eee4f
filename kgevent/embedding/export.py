"""Stored vectors for other programs, a shard at a time, with the ids that join them to events and headlines."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from kgevent.console import log
from kgevent.embedding.encoder import Encoder
from kgevent.embedding.inputs import STORED_COLUMNS
from kgevent.embedding.news import NEWS_COLUMNS, News
from kgevent.embedding.stage import stored_encoder, vector_files
from kgevent.records import TEXT_FIELDS
from kgevent.store import files
from kgevent.store.export import json_lines
from kgevent.store.outputs import Output
from kgevent.store.run import Run
from kgevent.store.shards import Shard
from kgevent.times import published_by

if TYPE_CHECKING:
    import pandas as pd

_EVENT_COLUMNS = ("id", "doc_id", "published", "actor", "action", *STORED_COLUMNS[1:], "repeat", "type")


def described_events(run: Run, shard: Shard) -> pa.Table:
    """A shard's events, with their ids and their document's `title`, `position` and `tickers`."""
    events = run.shard_events(shard, [*_EVENT_COLUMNS, "doc_row"], links=False)
    rows, documents = (
        events["doc_row"].to_numpy() - shard.first_row,
        run.shard_documents(shard, ["position", "tickers"]),
    )
    events = events.select(_EVENT_COLUMNS).append_column("title", run.shard_headlines(shard).take(rows))
    return events.append_column("position", documents["position"].take(rows)).append_column(
        "tickers", documents["tickers"].take(rows)
    )


def _shards(run: Run, name: str, encoder: Encoder) -> Iterator[tuple[pa.Table, np.ndarray]]:
    for shard in run.shards:
        events = described_events(run, shard)
        events = events.append_column("unseen", pa.array(encoder.unseen(events)))
        events = events.append_column("fitted", pa.array(published_by(events["published"], encoder.until)))
        yield events, np.asarray(files.read_array(vector_files(run, name).path(shard)))


def write_npy(run: Run, name: str, out: Output) -> None:
    """One float32 (events, dim) array, and beside a file, NAME.ids.jsonl with a line for each of its rows."""
    encoder, paths = stored_encoder(run, name), [vector_files(run, name).path(shard) for shard in run.shards]
    shape = (sum(len(files.read_array(path, verify=False)) for path in paths), encoder.dim)
    ids = None if out.is_stream else out.beside(f"{out.path.stem}.ids.jsonl")
    with out.open() as stream:
        np.lib.format.write_array_header_1_0(stream, {"descr": "<f4", "fortran_order": False, "shape": shape})
        for path in paths:
            stream.write(files.read_array(path).astype("<f4", copy=False).tobytes())
        if ids:  # inside, so that neither file is replaced if the second is refused
            with ids.open() as lines:
                for events, _ in _shards(run, name, encoder):
                    lines.write(json_lines(events.to_pylist()))
            log.info(f"{ids} has the id and headline of each row.")


def write_parquet(run: Run, name: str, out: Output) -> None:
    """A row for each event, with a `vector` column."""
    encoder = stored_encoder(run, name)
    tables = (
        events.append_column("vector", pa.FixedSizeListArray.from_arrays(vectors.ravel(), encoder.dim))
        for events, vectors in _shards(run, name, encoder)
    )
    first = next(tables).replace_schema_metadata()
    with out.open() as stream, pq.ParquetWriter(stream, first.schema, use_dictionary=False) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def write_jsonl(run: Run, name: str, out: Output) -> None:
    """A line for each event, with a `vector` field."""
    with out.open() as stream:
        for events, vectors in _shards(run, name, stored_encoder(run, name)):
            rows = zip(events.to_pylist(), vectors, strict=True)
            stream.write(json_lines([event | {"vector": vector} for event, vector in rows]))


def vector_columns(dim: int) -> list[str]:
    return [f"v{column}" for column in range(dim)]


def vector_frame(table: pa.Table, vectors: np.ndarray) -> "pd.DataFrame":
    """The table, then the columns v0, v1, ..."""
    import pandas as pd

    numbers = pd.DataFrame(vectors, columns=vector_columns(vectors.shape[1]), copy=False)
    return pd.concat([table.to_pandas(), numbers], axis=1)


def event_frame(run: Run, name: str) -> "pd.DataFrame":
    shards = _shards(run, name, stored_encoder(run, name))
    tables, vectors = zip(*((events, vectors.copy()) for events, vectors in shards), strict=True)
    return vector_frame(pa.concat_tables(tables), np.concatenate(vectors))


def shard_news(run: Run, shard: Shard) -> News:
    events = run.shard_events(shard, [*NEWS_COLUMNS, "doc_row"], links=False)
    owners, fields = events["doc_row"].to_numpy() - shard.first_row, run.manifest["extract"].get("fields")
    return News.of_documents(run.shard_documents(shard, TEXT_FIELDS), events, owners, fields)


def document_frame(run: Run, name: str) -> "pd.DataFrame":
    encoder, tables = stored_encoder(run, name), []
    vectors = np.empty((sum(shard.documents for shard in run.shards), encoder.dim), dtype=np.float32)
    for shard in run.shards:
        news, rows = shard_news(run, shard), np.arange(shard.documents)
        vectors[shard.first_row + rows] = encoder.encode_read(news, rows, [None] * len(rows))
        documents = run.shard_documents(shard, ["id", "position", "published", "tickers"])
        columns = {"doc_id": documents["id"]} | {name: documents[name] for name in ("position", "published", "tickers")}
        columns |= {"title": run.shard_headlines(shard), "events": np.bincount(news.owners, minlength=len(rows))}
        tables.append(pa.table(columns | {"fitted": published_by(documents["published"], encoder.until)}))
    return vector_frame(pa.concat_tables(tables), vectors)
