"""The run folder. docs/architecture.md describes its layout."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock, Timeout

from kgevent.console import log
from kgevent.errors import KgeventError
from kgevent.records import DOCUMENT_SCHEMA, EVENT_SCHEMA, HEADLINE_LENGTH, Event
from kgevent.stamps import sha256, stamp
from kgevent.store import files
from kgevent.store.atomic import atomic, drop_earlier, is_stored, recover
from kgevent.store.shards import Shard, ShardFiles

FORMAT = 1
DEFAULT_RUN = "kgevent-run"
# `doc_row` is the row of an event's document in `Run.documents()`; `doc_id` need not be unique.
RUN_EVENT_SCHEMA = EVENT_SCHEMA.append(pa.field("doc_row", pa.int64()))


def is_run(folder: Path) -> bool:
    """Other programs call a file manifest.json too."""
    try:
        return files.read_json(folder / "manifest.json").keys() >= {"format", "shards", "inputs"}
    except KgeventError, AttributeError:
        return False


class Run:
    """Open a run folder: its documents, events and links, and the folders of its encoders and predictors.

    Args:
        path: The run folder.

    >>> kgevent.Run("kgevent-run").events().to_pandas()
    """

    def __init__(self, path: str | Path = DEFAULT_RUN) -> None:
        self.path = Path(path).absolute()
        if not (self.path / "manifest.json").exists():
            raise KgeventError(f"{path} is not a run folder. Run `kgevent extract NEWS` first, or give --run.")
        self._read_manifest()

    @classmethod
    def create(cls, path: str | Path) -> "Run":
        """Open the run at `path`, starting one if the folder is new or empty."""
        folder = Path(path).absolute()
        manifest = folder / "manifest.json"
        if not manifest.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with _locked(folder):
                if not manifest.exists():
                    if any(not entry.name.startswith(".") for entry in folder.iterdir()):
                        raise KgeventError(
                            f"{path} holds files but no manifest.json. Give --run a new or empty folder."
                        )
                    files.write_json(manifest, {"format": FORMAT, "shards": [], "inputs": {}})
        return cls(path)

    def _read_manifest(self) -> None:
        path = self.path / "manifest.json"
        self.manifest: dict[str, Any] = files.read_json(path)
        with files.reading(path):
            if self.manifest["format"] > FORMAT:
                raise KgeventError(
                    f"{self.path} has format {self.manifest['format']}, newer than the format {FORMAT} "
                    "that this kgevent reads. Upgrade kgevent."
                )
            self.shards = [Shard(**shard) for shard in self.manifest["shards"]]

    def record(self, **sections: Any) -> None:
        """Replace sections of the manifest. The caller holds the lock."""
        files.write_json(self.path / "manifest.json", self.manifest | sections)
        self._read_manifest()

    def remember_inputs(self, paths: Iterable[Path]) -> None:
        """Note files that a command read, so that no later command writes over them. The caller holds the lock."""
        read = {self._place_of(path): sha256(path) for path in paths if path.is_file()}
        self.record(read=self.manifest.get("read", {}) | read)

    def depends_on(self, path: Path) -> bool:
        """Whether an existing file is one that the run stores or has read, even if since moved or added to."""
        file, folder = path.resolve(), self.path.resolve()
        if file == folder / "manifest.json" or (folder in file.parent.parents and is_stored(file)):
            return True
        read, news = self.manifest.get("read", {}), self.manifest["inputs"]
        # The first release noted the names of its inputs, and not their places.
        names = {*(entry["name"] for entry in news.values()), *self.manifest.get("graph_sources", ())}
        if self._place_of(path) in read or path.name in names - {Path(place).name for place in read}:
            return True
        return path.stat().st_size > 0 and sha256(path) in {*read.values(), *news}

    def _place_of(self, path: Path) -> str:
        """A path from the run folder, which still holds when a whole project is moved."""
        try:
            return Path(os.path.relpath(path.resolve(), self.path.resolve())).as_posix()
        except ValueError:  # another drive
            return path.name

    @contextmanager
    def lock(self) -> Iterator["Run"]:
        """Be the run's only writer, waiting for any other. May be nested."""
        with _locked(self.path) as outermost:
            if outermost:
                recover(self.path)
            self._read_manifest()
            yield self

    @property
    def document_files(self) -> ShardFiles:
        return ShardFiles(self.path, "documents")

    @property
    def event_files(self) -> ShardFiles:
        return ShardFiles(self.path / "events", stamp(self.manifest.get("extract")))

    @property
    def has_types(self) -> bool:
        """False if the events are the first release's, which had no types, parties or amounts."""
        return "types" in self.manifest.get("extract", {})

    @property
    def link_files(self) -> ShardFiles:
        """Row for row with the events. Their columns take the place of the events' columns of the same name."""
        return ShardFiles(self.path / "links", stamp(self.event_files.stamp, self.manifest.get("link")))

    @property
    def repeats_path(self) -> Path:
        """News that is added later may be dated earlier, so repeat marks are kept apart from the shards."""
        return self.event_files.folder / f"repeats-{len(self.shards)}.npz"

    @property
    def threads_path(self) -> Path:
        """Kept apart from the shards, as the repeat marks are."""
        return self.link_files.folder / f"threads-{len(self.shards)}.npz"

    def write_threads(self, found: Sequence[tuple[int, int, str]]) -> None:
        """Store the shard, the row and the thread of each event that has one. The caller holds the lock."""
        entries = np.array(found, dtype=[("shard", np.int32), ("row", np.int32), ("thread", "S16")])
        entries.sort(order="shard")
        parts = np.split(entries, np.searchsorted(entries["shard"], [shard.number for shard in self.shards[1:]]))
        with atomic(self.threads_path) as partial:
            np.savez(partial, allow_pickle=False, **{str(number): part for number, part in enumerate(parts)})
        drop_earlier(self.threads_path)

    def _threads(self, shard: Shard, count: int) -> pa.Array:
        with files.reading(self.threads_path), np.load(self.threads_path) as stored:
            entries = stored[str(shard.number)]
        places = np.full(count, -1)
        places[entries["row"]] = np.arange(len(entries))
        return pa.array(entries["thread"]).cast(pa.string()).take(pa.array(places, mask=places < 0))

    def named_folder(self, kind: str, name: str) -> Path:
        """Where the fit called `name` lives; `kind` is "vectors" or "models"."""
        if not re.fullmatch(r"\w[\w.+-]*", name):
            raise KgeventError(f"The name {name!r} must be letters, digits and . _ + - only.")
        return self.path / kind / name

    def names(self, kind: str) -> list[str]:
        marker = {"vectors": "encoder", "models": "fit-0"}[kind]  # the user may keep other things beside them
        return sorted(found.parent.name for found in (self.path / kind).glob(f"[!.]*/{marker}"))

    def shard_documents(self, shard: Shard, columns: Sequence[str] | None = None) -> pa.Table:
        columns = columns or DOCUMENT_SCHEMA.names
        table = files.read_parquet(self.document_files.path(shard), columns)
        if "position" in columns and "position" not in table.column_names:  # the first release stored none
            table = table.append_column("position", pa.nulls(shard.documents, pa.int64()))
        return table

    def shard_headlines(self, shard: Shard) -> pa.ChunkedArray:
        """Each document's title, or the start of its text where it has none."""
        titles = self.shard_documents(shard, ["title"])["title"]
        for field in ("abstract", "body"):
            if pc.any(untitled := pc.equal(titles, "")).as_py():
                texts = self.shard_documents(shard, [field])[field]
                titles = pc.if_else(untitled, pc.utf8_slice_codeunits(texts, 0, HEADLINE_LENGTH), titles)
        return titles

    def headlines(self, rows: np.ndarray) -> pa.ChunkedArray:
        """Of the documents in these rows. Only the shards that hold them are read."""
        order = np.argsort(rows, kind="stable")
        parts = np.split(rows[order], np.searchsorted(rows[order], [shard.first_row for shard in self.shards[1:]]))
        found = [
            self.shard_headlines(shard).take(part - shard.first_row).combine_chunks()
            for shard, part in zip(self.shards, parts, strict=False)
            if len(part)
        ]
        return pa.chunked_array(found, pa.string()).take(np.argsort(order))

    def shard_events(self, shard: Shard, columns: Sequence[str] | None = None, *, links: bool = True) -> pa.Table:
        """One shard's events, with their repeat marks and, once the run is linked, their links."""
        table = _with_later_columns(files.read_parquet(self.event_files.path(shard), columns), columns)
        overlay: dict[str, Any] = {}
        if links and "link" in self.manifest:
            if not self.link_files.path(shard).exists():
                raise KgeventError(f"{self.path} is only partly linked. Run `kgevent link` to finish.")
            linked = files.read_parquet(self.link_files.path(shard), table.column_names)
            overlay.update(zip(linked.column_names, linked.columns, strict=True))
            if "thread" in table.column_names and self.threads_path.exists():
                overlay["thread"] = self._threads(shard, len(table))
        if "repeat" in table.column_names:
            with files.reading(self.repeats_path), np.load(self.repeats_path) as marks:
                overlay["repeat"] = pa.array(marks[str(shard.number)])
        for name, column in overlay.items():
            table = table.set_column(table.column_names.index(name), name, column)
        return table

    def documents(self, columns: Sequence[str] | None = None) -> pa.Table:
        """Read the stored documents.

        Args:
            columns: The columns to read. The default is all.

        Returns:
            An Arrow table, in the order in which they were added.

        >>> run.documents(["id", "title"])
        """
        tables = [self.shard_documents(shard, columns) for shard in self.shards]
        return _joined(tables, DOCUMENT_SCHEMA, columns)

    def events(self, columns: Sequence[str] | None = None) -> pa.Table:
        """Read the stored events, with their repeat marks and links.

        Args:
            columns: The columns to read. The default is all.

        Returns:
            An Arrow table of the fields of `Event`, and `doc_row`, the row of the event's document.

        >>> run.events(["actor", "predicate", "object"])
        """
        return _joined([self.shard_events(shard, columns) for shard in self.shards], RUN_EVENT_SCHEMA, columns)


def _with_later_columns(events: pa.Table, columns: Sequence[str] | None) -> pa.Table:
    """Events that an earlier release stored get each newer field's default."""
    for name in columns or RUN_EVENT_SCHEMA.names:
        if name not in events.column_names and name in EVENT_SCHEMA.names:
            field = EVENT_SCHEMA.field(name)
            events = events.append_column(field, pa.repeat(pa.scalar(getattr(Event(), name), field.type), len(events)))
    return events


def _joined(tables: list[pa.Table], schema: pa.Schema, columns: Sequence[str] | None) -> pa.Table:
    return pa.concat_tables(tables or [schema.empty_table()]).select(list(columns or schema.names))


@contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    lock = FileLock(folder / ".lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.warning(f"Another command is writing to {folder}; waiting for it to finish.")
        lock.acquire()
    try:
        yield lock.lock_counter == 1
    finally:
        lock.release()
