"""Atomic writes, and reads that name a damaged file."""

import hashlib
import json
import os
import shutil
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from kgevent.errors import KgeventError

PARTIAL = ".partial-"  # starts the name of whatever is still being written
REPLACED = ".replaced-"  # starts the name of a folder while its successor moves in


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield an unused path at which to write a file or make a folder. On success it replaces `target`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{PARTIAL}{uuid.uuid4().hex[:8]}-{target.name}")
    replaced = target.with_name(REPLACED + target.name)
    try:
        yield partial
        if partial.is_dir() and target.is_dir():  # a rename can't overwrite a folder
            remove(replaced)
            target.rename(replaced)
        os.replace(partial, target)
        remove(replaced)
    except OSError as error:
        if error.errno and str(error.filename or partial) == str(partial):
            error.filename = str(target)
        raise
    finally:
        remove(partial)


def recover(folder: Path) -> None:
    """Undo the half-done writes of a killed process. Only the holder of the folder's lock may call this."""
    for partial in list(folder.rglob(f"{PARTIAL}*")):
        remove(partial)
    for replaced in list(folder.rglob(f"{REPLACED}*")):
        target = replaced.with_name(replaced.name.removeprefix(REPLACED))
        if target.exists():
            remove(replaced)
        else:
            replaced.rename(target)


@contextmanager
def output(target: str | Path) -> Iterator[IO[bytes]]:
    """A binary stream to a file that the user named, or to standard output for `-`."""
    if str(target) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif Path(target).exists() and not Path(target).is_file():  # a pipe or a device must not be replaced
        with open(target, "wb") as stream:
            yield stream
    else:
        with atomic(Path(target).resolve()) as partial, partial.open("wb") as stream:
            yield stream


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Wrap the reading of a file that kgevent stored."""
    try:
        yield
    except (KgeventError, MemoryError, ImportError):
        raise
    except Exception as error:  # each storage library has error types of its own
        raise KgeventError(
            f"{path} is missing or damaged ({error}). Restore it from a copy, or run its stage again in a new --run."
        ) from error


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_json(path: Path, content: Any) -> None:
    with atomic(path) as partial:
        partial.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    with reading(path):
        return json.loads(path.read_bytes())


def write_parquet(path: Path, table: pa.Table) -> None:
    with atomic(path) as partial:
        pq.write_table(table, partial, compression="zstd")


def read_parquet(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    with reading(path), pq.ParquetFile(path) as file:
        return file.read(columns, use_threads=False)


def write_array(path: Path, array: np.ndarray) -> None:
    with atomic(path) as partial, partial.open("wb") as stream:
        np.save(stream, array, allow_pickle=False)


def read_array(path: Path) -> np.ndarray:
    """Memory-mapped and read-only."""
    with reading(path):
        return np.load(path, mmap_mode="r", allow_pickle=False)
