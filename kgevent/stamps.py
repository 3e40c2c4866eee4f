"""Stamps: names for derived data, which change whenever anything that the data depends on changes."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from kgevent.records import digest

_SOURCE_SUFFIXES = (".py", ".toml", ".tsv")


def stamp(*dependencies: Any) -> str:
    """Hash JSON values, sets, arrays and paths.

    A file counts by its content, wherever it lies. A folder counts by the code and the word lists in it, so that a
    stage's output goes stale when the stage itself is edited or upgraded.
    """
    return digest(json.dumps(dependencies, sort_keys=True, default=_content))


def _content(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, np.ndarray):
        return hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()
    if value.is_dir():
        found = (path for path in value.rglob("[!.]*") if path.suffix in _SOURCE_SUFFIXES)
        return {path.relative_to(value).as_posix(): path for path in found}
    return sha256(value)


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
