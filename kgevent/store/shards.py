"""Shards of documents, and the files that a stage derives from them, one file per shard."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from kgevent.store.atomic import discard, is_stored


@dataclass(frozen=True)
class Shard:
    """Consecutive documents of a run. A shard never changes; new news makes new shards."""

    number: int
    first_row: int
    documents: int


@dataclass(frozen=True)
class ShardFiles:
    """A stage's output under `parent/stamp`, where the stamp hashes all that the output depends on.

    A file that exists is whole and current. So resuming, new news and changed settings are one case:
    write the files that are missing.
    """

    parent: Path
    stamp: str
    suffix: str = ".parquet"

    @property
    def folder(self) -> Path:
        return self.parent / self.stamp

    def path(self, shard: Shard) -> Path:
        return self.folder / f"{shard.number:06d}{self.suffix}"

    def missing(self, shards: Iterable[Shard]) -> list[Shard]:
        return [shard for shard in shards if not self.path(shard).exists()]

    def drop_stale(self) -> None:
        """Delete the output of earlier settings."""
        for other in self.parent.glob("*"):
            if other != self.folder and is_stored(other):
                discard(other)
