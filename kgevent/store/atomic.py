"""Write a file or folder whole or not at all, and delete only what kgevent stored."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL = ".partial-"  # starts the name of whatever is still being written
REPLACED = ".replaced-"  # starts the name of a folder while its successor moves in

# Every name that kgevent gives inside a stage's folder, as "parent/name". Anything else there is the user's.
_STORED = re.compile(
    r"""(?:\.replaced-)?latest/(?:(?:scores|prices|index)\.parquet|news\.json)
    | sparql-\d+/(?: \d+\.(?:sst|log) | CURRENT | IDENTITY | LOCK | LOG(?:\.old\.\d+)? | (?:MANIFEST|OPTIONS)-\d+ )
    | .*/(?: \d{6}\.(?:parquet|npy) | (?:repeats|threads)-\d+\.npz | parties-\d+\.parquet
           | (?:fit-)?[0-9a-f]{16}(?:\.safetensors)? | fit-\d+
           | encoder | entities | graph | latest | link-graph | shards | sparql-\d+ | word-table
           | (?:encoder|fit|keys|metrics|names|predictor|relations|signals|words)\.json
           | (?:entities|facts|feed)\.parquet | (?:details|vectors|weights)\.safetensors | (?:seen|vectors)\.npy )""",
    re.VERBOSE,
)


def is_stored(path: Path) -> bool:
    """Whether a file or folder in a run has a name that kgevent gives."""
    return bool(_STORED.fullmatch(f"{path.parent.name}/{path.name}"))


def remove(path: Path) -> None:
    """Delete scratch space, with all that is in it."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def discard(path: Path, successor: Path | None = None) -> None:
    """Delete what kgevent stored at `path`. The user's own files there move to `successor`, or else they stay."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    for entry in list(path.iterdir()):
        if is_stored(entry):
            discard(entry, successor and successor / entry.name)
        elif successor and not (successor / entry.name).exists():
            successor.mkdir(parents=True, exist_ok=True)
            entry.rename(successor / entry.name)
    if not any(path.iterdir()):
        path.rmdir()


def drop_earlier(path: Path) -> None:
    """Delete the like of a file such as threads-7.npz that was made for another number of shards."""
    for other in set(path.parent.glob(f"{path.name.partition('-')[0]}-*")) - {path}:
        if is_stored(other):
            discard(other)


@contextmanager
def scratch(target: Path) -> Iterator[Path]:
    """Yield an unused path beside `target`. Whatever is left there afterwards is deleted."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{PARTIAL}{uuid.uuid4().hex[:8]}-{target.name}")
    try:
        yield partial
    except OSError as error:
        if error.errno and str(error.filename or partial).startswith(str(partial)):
            error.filename = str(target)
        raise
    finally:
        remove(partial)


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield an unused path at which to write a file or make a folder. On success it replaces `target`."""
    with scratch(target) as partial:
        yield partial
        if partial.is_dir() and target.is_dir():  # a rename can't overwrite a folder
            replaced = target.rename(target.with_name(REPLACED + target.name))
            partial.rename(target)
            discard(replaced, target)
        else:
            os.replace(partial, target)


def remove_abandoned(folder: Path, pattern: str = "**/{}*") -> None:
    """Delete what killed processes were still writing. `pattern` is a glob around the start of such a name."""
    for partial in list(folder.glob(pattern.format(f"{PARTIAL}{'[0-9a-f]' * 8}-"))):
        remove(partial)


def recover(folder: Path) -> None:
    """Undo or finish the half-done writes of a killed process. Only the holder of the folder's lock may call this."""
    remove_abandoned(folder)
    for replaced in list(folder.rglob(f"{REPLACED}*")):
        target = replaced.with_name(replaced.name.removeprefix(REPLACED))
        if target.exists():
            discard(replaced, target)
        else:
            replaced.rename(target)
