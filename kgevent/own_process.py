"""Savings that are safe only where no user's code runs: in the command and in its workers."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_is_ours = _is_settled = False


def claim() -> None:
    global _is_ours
    _is_ours = True
    # Imports make a million lasting objects: search them for cycles neither on loading nor on exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def settle() -> None:
    """Take what is loaded by now out of the collector's sight. Otherwise loky has it searched every second."""
    global _is_settled
    if _is_settled:  # the first time, nearly everything is a library or a table
        gc.collect()
    if _is_ours:
        gc.freeze()
        _is_settled = True


@contextmanager
def unimportable(module: str) -> Iterator[None]:
    """Hide a module from a library that would load it only to see whether it is installed."""
    if not _is_ours or module in sys.modules:
        yield
        return
    sys.modules[module] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[module]
