"""The file formats of a run. Each binary one carries checksums, and a read that fails names the damaged file."""

import io
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import safetensors
import safetensors.numpy

from kgevent.errors import KgeventError
from kgevent.store.atomic import atomic


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Wrap the reading of a file that kgevent stored."""
    try:
        yield
    except KgeventError, MemoryError, ImportError:
        raise
    except Exception as error:  # each storage library has error types of its own
        raise KgeventError(
            f"{path} is missing or damaged ({error}). Restore it from a copy, or run its stage again in a new --run."
        ) from error


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(content)


def write_json(path: Path, content: Any) -> None:
    write_bytes(path, (json.dumps(content, indent=1) + "\n").encode())


def read_json(path: Path) -> Any:
    with reading(path):
        return json.loads(path.read_bytes())


def write_parquet(path: Path, table: pa.Table) -> None:
    with atomic(path) as partial:
        pq.write_table(table, partial, compression="zstd", write_page_checksum=True)


def write_row_groups(path: Path, tables: Iterable[pa.Table]) -> None:
    """One row group for each table, even an empty one, with only one table in memory at a time."""
    tables = iter(tables)
    first = next(tables)
    with (
        atomic(path) as partial,
        pq.ParquetWriter(partial, first.schema, compression="zstd", write_page_checksum=True) as writer,
    ):
        for table in chain([first], tables):
            writer.write_table(table, row_group_size=max(1, len(table)))


def read_parquet(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    with reading(path), pq.ParquetFile(path, page_checksum_verification=True) as file:
        return file.read(columns, use_threads=False)


def write_array(path: Path, array: np.ndarray) -> None:
    """A .npy file with its checksum after the data, where NumPy doesn't look."""
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    buffer.write(_checksum(buffer.getvalue()).encode())
    write_bytes(path, buffer.getvalue())


def read_array(path: Path, *, verify: bool = True) -> np.ndarray:
    """Memory-mapped and read-only. Verifying reads the whole file, so a caller that comes back to it may skip that."""
    with reading(path):
        array = np.load(path, mmap_mode="r", allow_pickle=False)
        if verify:
            content, end = np.memmap(path, mode="r"), array.offset + array.nbytes
            _verify(content[end:].tobytes().decode(errors="replace"), content[:end])
        return array


def write_tensors(path: Path, tensors: Mapping[str, Any]) -> None:
    """NumPy arrays, or torch tensors on the CPU, as safetensors with a checksum in the metadata."""
    arrays = {name: np.asarray(tensors[name], order="C") for name in sorted(tensors)}
    write_bytes(path, safetensors.numpy.save(arrays, {"crc32": _checksum(*arrays.values())}))


def read_tensors(path: Path, framework: str = "numpy") -> dict[str, Any]:
    """NumPy arrays, or torch tensors for the framework "pt"."""
    with reading(path), safetensors.safe_open(path, framework) as file:
        tensors = {name: file.get_tensor(name) for name in sorted(file.keys())}
        _verify((file.metadata() or {}).get("crc32", ""), *map(np.asarray, tensors.values()))
        return tensors


def _checksum(*parts: Any) -> str:
    crc = 0
    for part in parts:
        crc = zlib.crc32(part, crc)
    return f"{crc:08x}"


def _verify(recorded: str, *parts: Any) -> None:
    if recorded and recorded != _checksum(*parts):  # the first release recorded none
        raise ValueError("its checksum does not match")
