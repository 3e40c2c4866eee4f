"""Score new days with a stored model."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from kgevent.console import log
from kgevent.pipeline.link import update_links
from kgevent.pipeline.predictors import open_predictor
from kgevent.predictors.daily import match_tickers, updated_history
from kgevent.readers.prices import PriceSource, price_tables, read_prices
from kgevent.store.export import write_csv
from kgevent.store.outputs import Output
from kgevent.store.run import DEFAULT_RUN, Run
from kgevent.times import iso_date


def predict(
    run: str | Path = DEFAULT_RUN,
    model: str = "cnn",
    prices: PriceSource | Sequence[PriceSource] | None = None,
    *,
    index: PriceSource | None = None,
    ticker: str | None = None,
    forget: Sequence[str] = (),
    out: str | Path | None = None,
) -> pd.DataFrame:
    """Score the days since a model's cut-off, up to the trading day after its last price. Nothing is retrained.

    Args:
        run: The run folder.
        model: The name of a trained model.
        prices: Files, folders or DataFrames. They extend the model's own, so they need hold only the new days.
        index: Prices of a market index, for abnormal returns.
        ticker: The ticker of a price table that names none.
        forget: Dates whose stored prices are taken back.
        out: A file to which the scores are also written.

    Returns:
        The columns `date`, the day whose move is predicted, `ticker`, and `score`, which is P(up) - P(down), or
        P(large) - P(small). A model that walked forward adds `cutoff`.

    >>> scores = kgevent.predict("kgevent-run", "cnn", "this-week.csv")
    """
    tables, index_tables = price_tables(prices), price_tables(index)
    inputs = [table for table in (*tables, *index_tables) if isinstance(table, Path)]
    dates = [iso_date(day, "--forget") for day in ([forget] if isinstance(forget, str) else forget)]
    with Run(run).lock() as opened:
        predictor, output = open_predictor(opened, model), None if out is None else Output(out, opened, inputs)
        calendar = predictor.settings.calendar
        given = match_tickers(predictor, read_prices(tables, ticker, calendar)) if prices is not None else None
        index_table = read_prices(index_tables, calendar=calendar) if index_tables else None
        update_links(opened)
        history, market = updated_history(predictor, given, index_table, dates)
        history.save(predictor.folder)
        opened.remember_inputs(inputs)
    scores, sessions = history.scores, market.sessions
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
    if output:
        write_csv(scores, output)
    return scores
