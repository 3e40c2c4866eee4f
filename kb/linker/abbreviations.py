"""How well a ticker abbreviates a name: NRV fits Norvale, and BWL does not."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

# Each is about the log odds of a letter of a company's own ticker falling there, against a letter of another ticker.
_FIRST, _NEXT, _INITIAL, _CONSONANT, _LATER = 2.5, 2.6, 2.4, 2.0, 0.9
_MISSING, _MISSING_LAST, _FILLER = -2.0, -1.0, -0.2
_FILLERS = "abcfikxy"  # share classes, "Corp", "Inc", and the marks of foreign listings
_VOWELS = "aeiouy"
_INSIDE = 6.0  # BABA in Alibaba

SAME_START = 0.0  # the least that a ticker with the name's first letter gets
LIKELY = 3.2
STRONG = 7.0


@lru_cache(200_000)
def fit(words: tuple[str, ...], ticker: str) -> float:
    """The evidence that `ticker`, a `ticker_key`, was made from a name with these word keys."""
    symbol, letters = ticker.partition("-")[0].lower(), "".join(words)
    if not symbol or symbol[0] != letters[:1]:
        return _INSIDE if len(symbol) > 3 and symbol in letters else -1.0
    starts = set(accumulate(map(len, words)))
    best = {0: _FIRST}  # by the place of the last letter that was matched
    for count, letter in enumerate(symbol[1:], 2):
        missing = _MISSING if count < len(symbol) else _FILLER if letter in _FILLERS else _MISSING_LAST
        after = {last: score + missing for last, score in best.items()}
        for place in (place for place, own in enumerate(letters) if own == letter):
            steps = [score + _step(letters, starts, last, place) for last, score in best.items() if last < place]
            after[place] = max([*steps, after.get(place, -len(symbol) * _FIRST)])
        best = after
    return max(SAME_START, *best.values())


def common_stock_first(words: tuple[str, ...], tickers: Sequence[str]) -> Sequence[str]:
    """One company's tickers. Its preferred shares add a letter to the common stock's, and its notes fit worse."""
    if len(tickers) < 2:
        return tickers
    stems = tuple(tickers)
    return sorted(tickers, key=lambda one: (one[:-1].startswith(stems), -fit(words, one), len(one), one))


def _step(letters: str, starts: set[int], last: int, place: int) -> float:
    if place == last + 1:
        return _NEXT
    if place in starts:
        return _INITIAL
    return _CONSONANT if not letters[last + 1 : place].strip(_VOWELS) else _LATER
