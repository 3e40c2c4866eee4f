"""Add documents to a run, each once."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

import numpy as np
import pyarrow as pa

from kgevent.records import DOCUMENT_SCHEMA, Document, to_table
from kgevent.store import files
from kgevent.store.repeats import as_integers
from kgevent.store.run import Run
from kgevent.store.shards import Shard

SHARD_DOCUMENTS = 5_000
SHARD_CHARACTERS = 2_000_000


class Ingest:
    """Stores the documents that the run lacks. So a rerun resumes, and files may overlap."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.added = self.duplicates = 0
        stored = (run.shard_documents(shard, ["key"])["key"].to_pylist() for shard in run.shards)
        self._keys = np.sort(np.concatenate([as_integers([]), *map(as_integers, stored)]))  # 8 bytes a document

    def shards(self, documents: Iterable[Document]) -> Iterator[Shard]:
        """Yield each new shard as soon as it is stored."""
        batch: dict[str, Document] = {}
        characters = 0
        for document in documents:
            key, *others = document.stored_keys()
            if key in batch or self.has(key) or any(map(self.has, others)):
                self.duplicates += 1
                continue
            batch[key] = document
            characters += len(document.title) + len(document.abstract) + len(document.body)
            if len(batch) == SHARD_DOCUMENTS or characters >= SHARD_CHARACTERS:
                yield self._store(batch)
                batch, characters = {}, 0
        if batch:
            yield self._store(batch)

    def has(self, key: str) -> bool:
        number = np.uint64(int(key, 16))
        place = self._keys.searchsorted(number)
        return bool(place < len(self._keys) and self._keys[place] == number)

    def _store(self, batch: dict[str, Document]) -> Shard:
        shard = Shard(number=len(self.run.shards), first_row=len(self._keys), documents=len(batch))
        table = to_table(list(batch.values()), DOCUMENT_SCHEMA).append_column("key", pa.array(batch, pa.string()))
        files.write_parquet(self.run.document_files.path(shard), table)
        self.run.record(shards=[*self.run.manifest["shards"], asdict(shard)])
        keys = np.sort(as_integers(list(batch)))
        self._keys = np.insert(self._keys, self._keys.searchsorted(keys), keys)
        self.added += len(batch)
        return shard
