"""How much each stock has moved lately, by the prices that a sample may read."""

import numpy as np
import pandas as pd

from kgevent.predictors.market.grid import Market
from kgevent.predictors.market.sessions import Target

SPANS = (1, 5, 22, 66)  # trading days
_FLOOR = 0.002  # keeps the logarithm of a flat day in bounds


def past_volatility(market: Market, target: Target, abnormal: bool) -> np.ndarray:
    """(days, tickers, 8): the log of the mean absolute move, then of the mean range from low to high, over each span.

    The moves are the target's own, a day long. NaN where a span has no price.
    """
    daily = Target("next-close" if target.is_event_study else target.name)
    moves = market.returns(daily, abnormal or target.is_event_study)
    moves = np.where(np.isnan(moves), market.returns(daily), moves)  # the index may be a day behind
    _, high, low = np.moveaxis(market.features(target), -1, 0)
    sizes = pd.DataFrame(np.abs(moves)).shift(daily.end.offset - target.last_seen), pd.DataFrame(np.abs(high - low))
    means = [size.rolling(span, min_periods=1).mean().to_numpy(np.float32) for size in sizes for span in SPANS]
    return np.log(np.stack(means, axis=-1) + _FLOOR)
