"""The word lists in data/*.toml. A list is a string of words; an underscore joins the words of a phrase."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _file(name: str) -> dict[str, Any]:
    return tomllib.loads(files("kgevent.text").joinpath(f"data/{name}.toml").read_text(encoding="utf-8"))


def _split(entry: str) -> list[str]:
    return [word.replace("_", " ") for word in entry.split()]


def words(file: str, *names: str) -> frozenset[str]:
    """The union of the named lists."""
    return frozenset(word for name in names for word in _split(_file(file)[name]))


def labels(file: str, table: str) -> dict[str, str]:
    """Each word of a table of lists, with the name of the list that it is in."""
    return {word: name for name, entry in _file(file)[table].items() for word in _split(entry)}


def any_of(entries: Iterable[str]) -> str:
    """A regular expression that matches the longest of these."""
    return "|".join(sorted(map(re.escape, entries), key=lambda entry: (-len(entry), entry)))
