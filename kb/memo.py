"""A cache for the linker, whose time goes on millions of small look-ups."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """A function's results, forgotten all at once when there are `limit`. A hit costs less than in `lru_cache`."""

    def __init__(self, function: Callable[[Key], Value], limit: int) -> None:
        self._function, self._limit = function, limit

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._function(key)
        return value
