"""Parquet files as news, streamed."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kgevent.errors import KgeventError
from kgevent.readers.formats.base import NewsFile, NewsFormat
from kgevent.readers.sources import open_bytes


class Parquet(NewsFormat):
    SUFFIXES = (".parquet", ".pq")

    def recognises(self, file: NewsFile) -> bool:
        with open_bytes(file.path) as stream:
            return super().recognises(file) or stream.read(4) == b"PAR1"

    def records(self, file: NewsFile) -> Iterator[dict[str, Any]]:
        try:
            with open_bytes(file.path) as stream:
                for batch in pq.ParquetFile(stream).iter_batches(1000):
                    yield from batch.to_pylist()
        except pa.ArrowException as error:
            raise KgeventError(f"{file.path} is not a whole Parquet file ({error}). Get a whole copy of it.") from error
