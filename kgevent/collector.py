"""Keep Python's cycle collector off hot loops."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Objects that come and go by the million would have it walk every loaded library and table over and over."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_seldom() -> None:
    """For a process of our own. Imports make a million lasting objects: search them neither on loading nor on exit."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
