"""Find and open the files that the user names: plain or compressed, in folders, or on standard input."""

import lzma
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import IO

from xopen import xopen

from kgevent.console import listed, log
from kgevent.errors import KgeventError
from kgevent.store.run import is_run

COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip")
MAX_RECORD = 1_000_000  # characters
_DAY = re.compile(r"\d{4}-\d\d-\d\d")  # StockNet names each file of tweets so


def plain_name(path: Path) -> Path:
    """`News.csv.gz` -> `News.csv`."""
    return Path(path.stem if path.suffix.lower() in COMPRESSED else path.name)


def suffix(path: Path) -> str:
    return plain_name(path).suffix.lower()


def files_in(folder: Path, suffixes: Collection[str], *, warn: bool = True) -> list[Path]:
    """The files of those kinds below `folder`, leaving out hidden ones and what kgevent stored. Others are counted."""
    found: list[Path] = []
    others: list[Path] = []
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if Path(parent).resolve() in visited:  # a link leads back to it
            folders.clear()
            continue
        visited.add(Path(parent).resolve())
        folders[:] = sorted(name for name in folders if name[0] != "." and not _is_ours(Path(parent, name)))
        for path in (Path(parent, name) for name in names if name[0] != "."):
            kind = ".jsonl" if _DAY.fullmatch(path.name) else suffix(path)
            is_data = kind in suffixes and path.name.lower() != "manifest.json"  # that one lists the others
            (found if is_data else others).append(path)
    if not found:
        raise KgeventError(f"{folder} holds no file of a kind that is read here: {', '.join(suffixes)}.")
    if others and warn:
        names = [str(path.relative_to(folder)) for path in sorted(others)]
        log.warning(f"Passed over {len(others):,} file(s) of another kind in {folder}: {listed(names)}.")
    return sorted(found)


def _is_ours(folder: Path) -> bool:
    """A run, or an exported encoder, whose word list would read as headlines."""
    return is_run(folder) or all((folder / name).exists() for name in ("encoder.json", "seen.npy"))


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """`path` itself if it is a file; a temporary copy if it is `-` or a pipe."""
    if path.is_file():
        yield path
        return
    if str(path) != "-" and not path.exists():
        raise KgeventError(f"{path}: no such file or folder.")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "standard input" if str(path) == "-" else path.name)
        with ExitStack() as stack:
            stream = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
            shutil.copyfileobj(stream, stack.enter_context(copy.open("wb")))
        yield copy


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                members = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
                if len(members) != 1:
                    raise KgeventError(f"{path} holds {len(members)} files. Unzip it and give the folder.")
                with archive.open(members[0]) as member:
                    yield member
        else:
            with xopen(path, "rb", threads=0) as stream:
                yield stream
    except (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        if getattr(error, "errno", None):  # the system's complaint, not the decompressor's
            raise
        raise KgeventError(f"{path} is cut short or damaged ({error}). Get a whole copy of it.") from error


@contextmanager
def open_text(path: str | Path, encoding: str = "utf-8-sig") -> Iterator[IO[str]]:
    remedy = "Save it as UTF-8 or, for news, name its encoding with --encoding, such as cp1252 or utf-16"
    with open_bytes(Path(path)) as stream:
        name = "UTF-8" if encoding == "utf-8-sig" else encoding
        if name == "UTF-8" and stream.peek(200)[:200].count(b"\0") > 2:  # type: ignore[attr-defined]
            raise KgeventError(f"{path} is not UTF-8 text. {remedy}.")
        try:
            yield TextIOWrapper(stream, encoding=encoding)
        except UnicodeError as error:
            raise KgeventError(f"{path} is not {name} text ({getattr(error, 'reason', error)}). {remedy}.") from error


def check_utf8(path: Path) -> None:
    with open_text(path) as stream:
        while stream.read(1 << 20):
            pass


@contextmanager
def as_utf8(path: Path, encoding: str | None) -> Iterator[Path]:
    """`path` itself with no `encoding`, and else a temporary copy."""
    if encoding is None:
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = folder / plain_name(path)
        with open_text(path, encoding) as text, copy.open("w", encoding="utf-8") as target:
            shutil.copyfileobj(text, target)
        yield copy


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines. One over `MAX_RECORD` is cut just past it."""
    with open_text(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD + 1), ""), 1):
            yield number, line
            while len(line) > MAX_RECORD and not line.endswith("\n"):
                line = stream.readline(MAX_RECORD + 1)


def line_fault(line: str) -> str | None:
    """Why a line from `read_lines` can't be used, if it can't."""
    return f"longer than the limit of {MAX_RECORD:,} characters" if len(line) > MAX_RECORD else None
