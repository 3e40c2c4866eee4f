"""The contract of a news format."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

from kgevent.errors import KgeventError
from kgevent.readers import sources
from kgevent.readers.tables import BadRow

Row = tuple[int, dict[str, Any]] | BadRow  # numbered by line, or by position where a format has no lines
HasText = Callable[[Iterable[str]], bool]


class NotNews(KgeventError):
    """A readable file with no text column."""


@dataclass(frozen=True)
class NewsFile:
    """A file to be read, which may be compressed. `has_text(names)` says whether such columns would give a text."""

    path: Path
    has_text: HasText

    @property
    def suffix(self) -> str:
        """In lower case, and without that of the compression."""
        return sources.suffix(self.path)

    def lines(self) -> Iterator[tuple[int, str]]:
        """The numbered lines of its text."""
        return sources.read_lines(self.path)

    @cached_property
    def head(self) -> list[str]:
        """Its first lines that are not blank."""
        return [line for _, line in islice(self.lines(), 20) if line.strip()]


class NewsFormat:
    """Turns a file into records. Column names, dates and tickers are understood afterwards, alike for all formats."""

    SUFFIXES: ClassVar[tuple[str, ...]] = ()
    IS_UTF8: ClassVar[bool] = False  # if so, a file that is not is refused before any of it is read

    def recognises(self, file: NewsFile) -> bool:
        """Whether the file is of this format. By default its suffix decides."""
        return file.suffix in self.SUFFIXES

    def records(self, file: NewsFile) -> Iterator[dict[str, Any] | Row]:
        """Yield a dictionary for each item of news, alone or after its line number, or a `BadRow`."""
        raise NotImplementedError
