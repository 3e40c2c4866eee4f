"""The one way out to the user's files. It replaces only what the user named or kgevent wrote, and never an input."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import IO

from kgevent.console import for_stdout
from kgevent.errors import KgeventError
from kgevent.stamps import sha256
from kgevent.store.atomic import atomic, scratch
from kgevent.store.files import write_bytes
from kgevent.store.run import Run


class Output:
    """A file that the user named, or standard output for `-`.

    Make it before doing the work: it refuses to be one of `inputs`, or a file that `run` has read or stored.
    """

    def __init__(self, name: str | Path, run: Run | None = None, inputs: Iterable[Path] = ()) -> None:
        self.name, self.path, self._run = str(name), Path(name), run
        self.is_stdout = self.name == "-"
        if self.is_stream:
            return
        if self.path.is_dir():
            raise KgeventError(f"{name} is a folder. Give the name of a file to write.")
        if self.path.exists():
            is_input = any(path.exists() and path.samefile(self.path) for path in inputs)
            if is_input or (run and run.depends_on(self.path)):
                raise KgeventError(f"Writing {name} would overwrite an input. Give the output another name.")

    def __str__(self) -> str:
        return self.name

    @property
    def is_stream(self) -> bool:
        """Whether it is standard output, a pipe or a device, which are written in place."""
        return self.is_stdout or (self.path.exists() and not (self.path.is_file() or self.path.is_dir()))

    def beside(self, name: str) -> "UnnamedOutput":
        """A companion file in the same folder."""
        return UnnamedOutput(self.path.with_name(name), self._run)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.is_stdout and sys.stdout.isatty():
            yield (content := BytesIO())
            sys.stdout.write(for_stdout(content.getvalue().decode(errors="replace")))
        elif self.is_stdout:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif self.is_stream:
            with self.path.open("wb") as stream:
                yield stream
        else:
            with atomic(self.path.resolve()) as partial:
                with partial.open("wb") as stream:
                    yield stream
                self._approve(partial)

    def write(self, content: bytes | memoryview) -> None:
        with self.open() as stream:
            stream.write(content)

    def _approve(self, written: Path) -> None:
        """Called just before `written` takes the file's place."""


class UnnamedOutput(Output):
    """A file whose name kgevent chose. A hidden file beside it holds its SHA-256, by which it is known next time.

    `signature` is text that only kgevent puts near the start of such a file. It serves where no hidden file is.
    """

    def __init__(self, name: str | Path, run: Run | None = None, signature: bytes = b"") -> None:
        super().__init__(name, run)
        self._receipt, self._signature = self.path.with_name(f".{self.path.name}.kgevent"), signature

    def _approve(self, written: Path) -> None:
        new = sha256(written)
        old = sha256(self.path) if self.path.exists() else new
        if old != new and not self._is_ours(old):
            raise KgeventError(
                f"{self.name} would be replaced, and it is not as kgevent wrote it. Move it, or give another --out."
            )
        write_bytes(self._receipt, f"{new}\n{old}\n".encode())  # both, in case the process is killed right now

    def _is_ours(self, content_hash: str) -> bool:
        if self._receipt.exists():
            return content_hash in self._receipt.read_text().split()
        with self.path.open("rb") as stream:
            return bool(self._signature) and self._signature in stream.read(4096)


@contextmanager
def output_folder(name: str | Path, kind: str, earlier_files: Callable[[Path], list[str]]) -> Iterator[Path]:
    """Yield a path at which to make a saved encoder, graph or the like. On success its files go into the folder.

    `earlier_files(folder)` names the files of an earlier save of this `kind`, starting with the one that is read
    first. Only those are replaced. A folder that is neither empty nor such a save is refused.
    """
    target = Path(name).resolve()
    if not target.exists():
        with atomic(target) as partial:
            yield partial
        return
    earlier = [target / file for file in earlier_files(target)] if target.is_dir() else []
    if not (earlier and all(map(Path.is_file, earlier))):
        if target.is_file() or any(target.iterdir()):
            raise KgeventError(f"{name} exists and is not {kind}, so it was left as it is. Give a new folder.")
        earlier = []
    with scratch(target / "new") as partial:
        yield partial
        moves = {target / file.relative_to(partial): file for file in partial.rglob("*") if file.is_file()}
        if taken := [str(file) for file in moves if file not in earlier and os.path.lexists(file)]:
            raise KgeventError(f"{taken[0]} would be replaced, and kgevent did not write it. Give a new folder.")
        # The first file goes first and returns last, so a killed save can't leave a mix of two that still opens.
        for file in earlier:
            file.unlink()
        for file in sorted(moves, key=lambda file: file in earlier[:1]):
            file.parent.mkdir(exist_ok=True)
            moves[file].rename(file)
    for folder in {file.parent for file in earlier} - {target}:
        with suppress(OSError):  # it is not empty
            folder.rmdir()
