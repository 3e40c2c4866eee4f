"""The rows that could not be read, kept in the run folder so that the user can repair them."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from kgevent.console import log
from kgevent.store import files
from kgevent.store.atomic import atomic

SHOWN = 5
KEPT_CHARACTERS = 10_000


class Rejects:
    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self.count = 0

    def add(self, file: str, line: int, reason: str, text: str) -> None:
        self.count += 1
        if self.count <= SHOWN:
            log.warning(f"Skipped {file}, line {line}: {reason}.")
        row = {"file": file, "line": line, "reason": reason, "text": text[:KEPT_CHARACTERS].rstrip("\n")}
        self._stream.write(json.dumps(row) + "\n")


@contextmanager
def rejects_file(path: Path, rereading: Collection[str]) -> Iterator[Rejects]:
    """Rewrite `path`, keeping the rows of all files but those that are now read again."""
    with atomic(path) as partial, partial.open("w", encoding="utf-8") as stream:
        if path.exists():
            with files.reading(path), path.open(encoding="utf-8") as earlier:
                stream.writelines(line for line in earlier if json.loads(line)["file"] not in rereading)
        yield Rejects(stream)
    if not path.stat().st_size:
        path.unlink()
