"""The many spellings of one column name."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

TICKER_COLUMNS = ("ticker", "symbol", "tickersymbol", "stocksymbol", "tic", "stock", "instrument", "code")


def fold(name: object) -> str:
    """`Adj Close`, `adj_close` and `adjClose` -> `adjclose`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", str(name)).casefold())


def find_columns(names: Iterable[str], spellings: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Role -> the name that fills it. Each role takes the first of its spellings that no earlier role took."""
    unused = {fold(name): name for name in reversed(list(names))}
    found = {}
    for role, candidates in spellings.items():
        if spelling := next((candidate for candidate in candidates if candidate in unused), None):
            found[role] = unused.pop(spelling)
    return found
