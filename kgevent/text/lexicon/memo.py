"""Remember what was worked out about each word."""

from collections.abc import Callable, Hashable
from typing import Final

CACHED_WORDS: Final = 1 << 16


class _Memo[Key: Hashable, Value](dict[Key, Value]):
    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= CACHED_WORDS:
            self.clear()
        value = self[key] = self._function(key)
        return value


def remembered[Key: Hashable, Value](function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """For the calls made on every token. `lru_cache` reorders a list on each hit, which costs more than the look-up."""
    return _Memo(function).__getitem__
