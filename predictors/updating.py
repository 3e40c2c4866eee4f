"""Bring a model's scores up to date with new prices and news, without retraining and without rescoring the rest."""

import numpy as np
import pandas as pd

from kgevent.errors import KgeventError
from kgevent.predictors.market import PRICE_COLUMNS, Market, merge_prices
from kgevent.predictors.predictor import Predictor, save_scores
from kgevent.store import files


def update_scores(predictor: Predictor, prices: pd.DataFrame | None, index: pd.DataFrame | None) -> None:
    """The caller holds the run's lock."""
    before, run = predictor.market, predictor.run
    if prices is not None:
        predictor.prices = merge_prices(predictor.prices, prices)
    if index is not None and predictor.index is not None:
        predictor.index = merge_prices(predictor.index, index.assign(ticker=predictor.index.ticker.iloc[0]))
    market = predictor.market = Market.of(predictor.prices, predictor.settings.calendar, predictor.index)
    first = min(_first_new_price(before, market) + 1, _first_new_news(predictor))
    kept = predictor.scores
    if first < len(market.sessions):
        kept = kept[kept.date < market.sessions.dates[first]]
    predictor.scores = pd.concat([kept, *predictor.scorer.score_from(first)], ignore_index=True)
    save_scores(predictor.folder, run, predictor.scores, predictor.prices, predictor.index)


def match_tickers(predictor: Predictor, prices: pd.DataFrame) -> pd.DataFrame:
    """A file of one index is often named after itself, and today's file has another name than the first."""
    known, given = predictor.market.tickers, prices.ticker.unique()
    if not set(known).isdisjoint(given):
        return prices
    if len(given) == 1 and len(known) == 1 and known == predictor.metrics["fits"][0]["indexes"]:
        shared = predictor.prices.merge(prices, on="date")
        if np.allclose(shared.close_x, shared.close_y, rtol=0.01) and not given[0].startswith("^"):
            return prices.assign(ticker=known[0])
    raise KgeventError(
        f"The model {predictor.name} knows {', '.join(known[:5])}, and these prices have none of its tickers: "
        f"{', '.join(given[:5])}. Name a file's one series with --ticker, or train a model on these prices."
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
        old[:shared, columns] = (before.adjusted[price] / _first_closes(before))[:shared]
        changed[:-1] |= ~np.isclose(old, new, rtol=1e-7, atol=0, equal_nan=True).all(axis=1)
    return int(changed.argmax()) - bool(len(moved) and changed.argmax() == moved[0])


def _first_closes(market: Market) -> np.ndarray:
    return pd.DataFrame(market.adjusted["close"]).bfill().to_numpy()[0]


def _first_new_news(predictor: Predictor) -> int:
    run, sessions = predictor.run, predictor.market.sessions
    seen = files.read_json(predictor.folder / "latest" / "news.json")
    if seen["events"] != run.event_files.stamp or seen["shards"] > len(run.shards):
        return 0
    added = [run.shard_documents(shard, ["published"])["published"] for shard in run.shards[seen["shards"] :]]
    return min((int(sessions.first_usable(dates, predictor.target).min()) for dates in added), default=len(sessions))
