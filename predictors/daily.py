"""Bring a model's scores up to date with new prices and news, without retraining and without rescoring the rest."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from kgevent.console import listed, log
from kgevent.errors import KgeventError
from kgevent.predictors.market.corrections import merge_prices, without_dates
from kgevent.predictors.market.exchanges import check_new_tickers
from kgevent.predictors.market.grid import PRICE_COLUMNS, Market, describe_jumps
from kgevent.predictors.predictor import Predictor
from kgevent.predictors.scoring.history import History
from kgevent.readers.prices import respelt


def updated_history(
    predictor: Predictor, prices: pd.DataFrame | None, index: pd.DataFrame | None, forget: Sequence[str] = ()
) -> tuple[History, Market]:
    """The model's history with these prices, less those of the dates in `forget`, and with the run's news as it is."""
    history, before = predictor.history, predictor.market
    all_prices, all_index = without_dates(history.prices, forget), history.index
    if prices is not None:
        all_prices = merge_prices(all_prices, prices)
        check_new_tickers(all_prices, before.tickers, predictor.settings.calendar)
    if index is not None and all_index is not None:
        all_index = merge_prices(all_index, index.assign(ticker=all_index.ticker.iloc[0]))
    market = predictor.market_of(all_prices, all_index)
    known = {(jump["ticker"], jump["date"]) for jump in before.named_jumps()}
    if jumps := [jump for jump in market.named_jumps() if (jump["ticker"], jump["date"]) not in known]:
        log.warning(describe_jumps(jumps))
    first = history.first_unread_day(predictor.run, market.sessions, predictor.target)
    if predictor.settings.predict == "size" and before.index and market.index:  # past volatility reads the index
        first = min(first, _first_new_price(before.index, market.index) + 1)
    first = min(first, _first_new_price(before, market) + 1, market.last_day + 2, len(market.sessions) - 1)
    kept = history.scores[
        (history.scores.date < market.sessions.dates[first]) & history.scores.ticker.isin(market.tickers)
    ]
    scores = pd.concat([kept, *predictor.scorer(market).score_from(first)], ignore_index=True)
    return History.of(predictor.run, scores, all_prices, all_index), market


def match_tickers(predictor: Predictor, prices: pd.DataFrame) -> pd.DataFrame:
    """The prices under the model's own spellings. A file of one index is often named after itself, or after the day."""
    known = predictor.market.tickers
    prices = respelt(prices, known)
    given = prices.ticker.unique().tolist()
    if not set(known).isdisjoint(given):
        return prices
    if len(given) == 1 and len(known) == 1 and known == predictor.metrics["fits"][0]["indexes"]:
        shared = predictor.prices.merge(prices, on="date")
        if np.allclose(shared.close_x, shared.close_y, rtol=0.01) and not given[0].startswith("^"):
            return prices.assign(ticker=known[0])
    raise KgeventError(
        f"The model {predictor.name} knows {listed(known)}, and these prices have none of its tickers: "
        f"{listed(given)}. Name a file's one series with --ticker, or train a model on these prices."
    )


def _first_new_price(before: Market, after: Market) -> int:
    """The first day with a price that is new, or that changed by more than a rescaling of its ticker's history."""
    shared = min(len(before.sessions), len(after.sessions))
    moved = np.flatnonzero(before.sessions.dates[:shared] != after.sessions.dates[:shared])
    columns = pd.Index(after.tickers).get_indexer(before.tickers)
    changed = np.zeros(len(after.sessions) + 1, dtype=bool)
    changed[moved[0] if len(moved) else -1] = True
    for price in PRICE_COLUMNS:
        old, new = np.full_like(after.adjusted[price], np.nan), after.adjusted[price] / _first_closes(after)
        old[:shared, columns[columns >= 0]] = (before.adjusted[price] / _first_closes(before))[:shared, columns >= 0]
        changed[:-1] |= ~np.isclose(old, new, rtol=1e-7, atol=0, equal_nan=True).all(axis=1)
    return int(changed.argmax()) - bool(len(moved) and changed.argmax() == moved[0])


def _first_closes(market: Market) -> np.ndarray:
    return pd.DataFrame(market.adjusted["close"]).bfill().to_numpy()[0]
