"""The one check of prices: is a jump a real move, or a split or slipped decimal point that nobody adjusted for?

A crash or a takeover comes with a surge of trading or a wide range, and seldom lands on a round ratio. Each jump is
judged by its own day and the days before it, so later prices change no earlier verdict.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

Grids = dict[str, np.ndarray]  # by column, each (days, tickers)

SPLIT_RATIOS = np.array([1.5, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100, 200, 1e3, 1e4, 1e5, 1e6])
SMALLEST_JUMP = 1.45
TOLERANCE = 0.03  # around a ratio, for the day's own move; a volatile stock or a larger ratio gets up to twice that
UNHEARD_OF_RISE, UNHEARD_OF_FALL = 8, 12  # beyond these factors, any ratio is suspect
IMPOSSIBLE = 50  # and beyond this one, no volume makes it real
WILD = 0.1  # a stock that usually moves by so much in a day lands on round ratios by chance
LOOK_BACK = 20  # days


class Jump(NamedTuple):
    """The `price` (open or close) of a day was `factor` times the price before it."""

    day: int
    ticker: int
    price: str
    factor: float


def remove_jumps(prices: Grids, volume: np.ndarray) -> tuple[Grids, list[Jump]]:
    """The prices with each false jump divided out of all that follows it, and those jumps."""
    # Each day's open, then its close: a split falls between two days, and a slip can fall anywhere.
    series = np.stack([prices["open"], prices["close"]], axis=1).reshape(2 * len(volume), -1)
    steps = series / pd.DataFrame(series).ffill().shift().to_numpy()
    divisors, jumps = np.ones_like(series), []
    for place, ticker in np.argwhere((steps > SMALLEST_JUMP) | (steps < 1 / SMALLEST_JUMP)).tolist():
        day, is_close = divmod(place, 2)
        recent = slice(max(day - LOOK_BACK, 0), day + 1)
        bars = {name: grid[recent, ticker] for name, grid in (prices | {"volume": volume}).items()}
        if divisor := _false_factor(steps[place, ticker], bars, bool(is_close)):
            divisors[place, ticker] = divisor
            jumps.append(Jump(day, ticker, ("open", "close")[is_close], float(steps[place, ticker])))
    scales = divisors.cumprod(axis=0)
    mended = {name: grid / scales[name != "open" :: 2] for name, grid in prices.items()}
    for name in ("high", "low"):
        for_close = mended[name] / mended["close"]
        mended[name] = np.where((for_close > UNHEARD_OF_RISE) | (for_close < 1 / UNHEARD_OF_RISE), np.nan, mended[name])
    return mended, jumps


def _false_factor(step: float, bars: dict[str, np.ndarray], is_close: bool) -> float | None:
    """What to divide out, or None if the move is real. `bars` holds the stock's recent days, ending with this one."""
    size = max(step, 1 / step)
    ratio = float(SPLIT_RATIOS[np.abs(np.log(size / SPLIT_RATIOS)).argmin()])
    usual_move, miss = _usual(np.abs(np.diff(np.log(bars["close"])))), abs(np.log(size / ratio))
    tolerance = 2 * TOLERANCE if ratio >= 5 else np.clip(4 * np.nan_to_num(usual_move), TOLERANCE, 2 * TOLERANCE)
    if ratio < 2:  # real falls of a third are common, so this takes an exact fit, and volume to show a quiet day
        tolerance = TOLERANCE / 3 if bars["volume"][-1] > 0 and step < 1 else -1
    is_round = miss <= tolerance and not (usual_move > WILD and ratio < 10)
    if size < IMPOSSIBLE:
        if not (is_round or step > UNHEARD_OF_RISE or step < 1 / UNHEARD_OF_FALL) or _is_eventful(step, bars):
            return None
        is_halt = np.isnan(bars["close"][-2:-1]).any()  # bad news halts trading, and a split doesn't
        if is_halt and 1 / UNHEARD_OF_RISE < step < 1:
            return None
        if is_close and _moved_during_the_day(bars, size):
            return None
    return ratio ** np.sign(np.log(step)) if is_round else step


def _is_eventful(step: float, bars: dict[str, np.ndarray]) -> bool:
    """Whether trading surged or, with no volume to tell, the day's range was far wider than usual."""
    surge = bars["volume"][-1] / _usual(bars["volume"])
    if surge > 0:  # a split changes the number of shares traded, but not their value
        return bool(surge >= (10 if step > UNHEARD_OF_RISE else 3) and surge * step >= 2)
    ranges = np.log(bars["high"] / bars["low"])
    return bool(max(4 * _usual(ranges), 0.08) < ranges[-1] < np.log(UNHEARD_OF_RISE))


def _moved_during_the_day(bars: dict[str, np.ndarray], size: float) -> bool:
    """Whether the step from the open to the close is borne out. No split takes effect in mid-session."""
    opened, high, low, close = (bars[name][-1] for name in ("open", "high", "low", "close"))
    if np.isnan(opened):
        return False
    if high > 0 and low > 0:  # a slip that also made the day's high or low would pass for a move
        return bool(0.99 * low <= min(opened, close) and max(opened, close) <= 1.01 * high and size < UNHEARD_OF_RISE)
    is_copied = len(bars["close"]) > 1 and np.isclose(opened, bars["close"][-2])  # some vendors fill in the open so
    return size < UNHEARD_OF_RISE and not is_copied


def _usual(values: np.ndarray) -> float:
    """The median of the days before the last, or NaN."""
    earlier = values[:-1][values[:-1] > 0]
    return float(np.median(earlier)) if len(earlier) else np.nan
