"""Score new days with a stored model."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from kgevent.console import log
from kgevent.pipeline.link import update_links
from kgevent.predictors.predictor import Predictor
from kgevent.predictors.updating import match_tickers, update_scores
from kgevent.readers.prices import PriceSource, read_prices
from kgevent.store.export import write_csv
from kgevent.store.run import DEFAULT_RUN, Run


def predict(
    run: str | Path = DEFAULT_RUN,
    model: str = "cnn",
    prices: PriceSource | Sequence[PriceSource] | None = None,
    *,
    index: PriceSource | None = None,
    ticker: str | None = None,
    out: str | Path | None = None,
) -> pd.DataFrame:
    """Columns date, ticker and score, from the model's cut-off to the trading day after the last of `prices`.

    `date` is the day whose move is predicted, and `score` is P(up) - P(down).
    `prices` need hold only the new days: they extend the model's own. Nothing is retrained.
    A model that walked forward adds the column `cutoff`.
    """
    with Run(run).lock() as opened:
        predictor = Predictor(opened, model)
        given = match_tickers(predictor, read_prices(prices, ticker)) if prices is not None else None
        update_links(opened)
        update_scores(predictor, given, None if index is None else read_prices(index))
    scores, sessions = predictor.scores, predictor.market.sessions
    if given is not None:
        following = min(sessions.day_by(str(given.date.max().date())) + 1, len(sessions) - 1)
        scores = scores[(scores.date <= sessions.dates[following]) & scores.ticker.isin(given.ticker.unique())]
    scores = scores.drop(columns=[] if predictor.settings.retrain_every else ["cutoff"]).reset_index(drop=True)
    if scores.empty:
        log.warning(
            f"No day to score: {model} predicts only after {predictor.splits[0].valid_until}. Give later prices."
        )
    else:
        log.info(f"{len(scores):,} scores, from {scores.date.iloc[0]:%Y-%m-%d} to {scores.date.iloc[-1]:%Y-%m-%d}.")
    if out is not None:
        write_csv(scores, out)
    return scores
