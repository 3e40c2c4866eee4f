"""Progress and summaries. They go to standard error, which leaves standard output for data."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

log = logging.getLogger("kgevent")  # the command line shows INFO; a library user sees warnings only


def printable(text: str) -> str:
    """A headline must not move the terminal's cursor."""
    return "".join(character if character.isprintable() else " " for character in text)


def for_stdout(text: str) -> str:
    """Lines of data: as they are for a file or a pipe, and printable for a terminal."""
    return "\n".join(map(printable, text.replace("\r\n", "\n").split("\n"))) if sys.stdout.isatty() else text


def listed(names: Sequence[str], most: int = 5) -> str:
    """The first few names for a message, and how many more there are."""
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a progress bar. The bar is drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda steps: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task, steps)
