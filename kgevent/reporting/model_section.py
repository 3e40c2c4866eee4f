"""One model's part of the report: its metrics, its backtest, and explained days on a price chart."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from kgevent.errors import KgeventError
from kgevent.kb.companies import company_ids
from kgevent.kb.graph import Graph
from kgevent.predictors.backtest.strategies import BacktestSettings
from kgevent.predictors.evaluation.summary import BASELINE_LABELS
from kgevent.predictors.explain.explanation import EventPart, Explanation
from kgevent.predictors.predictor import Predictor
from kgevent.reporting.coverage import pieces
from kgevent.tickers import spellings_by_key

SHOWN_EVENTS = 8
SHOWN_PATHS = 5
USUAL_TICKERS = 3


def model_section(predictor: Predictor, tickers: Sequence[str], days: int, mentions: Counter[str]) -> dict[str, Any]:
    """Explains up to `days` days of each of `tickers`: by default those with the most `mentions`. Both go by key."""
    metrics = predictor.metrics
    rows = {predictor.name: metrics["test"]} | {
        BASELINE_LABELS[name]: row for name, row in metrics["baselines"].items()
    }
    section = {"name": predictor.name, "metrics": metrics, "rows": rows, "undated": predictor.undated()}
    scored = spellings_by_key(_tested_scores(predictor)["ticker"].unique())
    keys = [key for key in tickers if key in scored] or sorted(scored, key=lambda key: -mentions[key])[:USUAL_TICKERS]
    chosen = [scored[key] for key in keys]
    predictor.warm()
    charts = {"name": predictor.name, "stocks": [_stock(predictor, ticker, days) for ticker in chosen], "equity": None}
    try:
        result = predictor.backtest(BacktestSettings())
    except KgeventError as refusal:
        return section | {"charts": charts, "backtest": None, "not_traded": str(refusal)}
    curves = result.equity.round(4).T.to_numpy().tolist()
    equity = {"dates": result.equity.index.strftime("%Y-%m-%d").tolist(), "curves": curves}
    return section | {"charts": charts | {"equity": equity}, "backtest": result}


def _tested_scores(predictor: Predictor) -> pd.DataFrame:
    """The days after `--test-until` are the user's holdout, so the report doesn't show them."""
    scores, until = predictor.scores, predictor.settings.test_until
    return scores[scores["date"] <= until] if until else scores


def _stock(predictor: Predictor, ticker: str, days: int) -> dict[str, Any]:
    scores, market = _tested_scores(predictor), predictor.market
    scores = scores[scores["ticker"] == ticker].set_index("date")["score"]
    prices = pd.Series(market.adjusted["close"][:, market.tickers.index(ticker)], market.sessions.dates).dropna()
    closes = prices.reindex(scores.index, method="ffill")
    # Half are the largest moves, right or wrong, so the reader sees failures too. The rest are the boldest scores.
    moves = predictor.abrupt_moves(0)
    largest = moves["date"][(moves["ticker"] == ticker) & moves["date"].isin(scores.index)].head(days // 2)
    boldest = scores.drop(largest).abs().nlargest(days - len(largest)).index
    return {
        "ticker": ticker,
        "dates": scores.index.strftime("%Y-%m-%d").tolist(),
        "closes": closes.round(4).tolist(),
        "scores": np.round(scores.to_numpy(float), 3).tolist(),
        "explained": {
            f"{date:%Y-%m-%d}": _day(predictor.explain(ticker, date), predictor.explainer.scorer.fits[-1].graph)
            for date in [*boldest, *largest]
        },
    }


def _day(explanation: Explanation, graph: Graph) -> dict[str, Any]:
    own = {graph.label(entity) for entity in company_ids(graph, explanation.ticker)}

    def node(label: str) -> str:
        return explanation.ticker if label in own else label

    def slot_node(part: EventPart, slot: str) -> str:
        entity = getattr(part, f"{slot}_entity")
        if part.role == slot and part.ticker == explanation.ticker:
            return part.ticker
        return node(graph.label(entity)) if entity in graph.rows else getattr(part, slot)

    facts = [fact for path in explanation.paths[:SHOWN_PATHS] for fact in path.facts]
    shown, rest = explanation.events[:SHOWN_EVENTS], explanation.events[SHOWN_EVENTS:]
    return {
        **{name: getattr(explanation, name) for name in ("score", "baseline", "price", "move")},
        "rest": {"count": len(rest), "contribution": sum(part.contribution for part in rest)},
        "events": [
            {
                **{name: getattr(part, name) for name in ("object", "role", "ticker")},
                "action": part.triple[1],
                **{f"{slot}_node": slot_node(part, slot) for slot in ("actor", "object")},
                "contribution": round(part.contribution, 4),
                "date": part.published[:10],
                "attention": {name: round(weight, 2) for name, weight in part.attention.items()},
                "pieces": pieces(part.text, vars(part), part.text_start),
            }
            for part in shown
        ],
        "facts": [[node(fact["head"]), fact["relation"], node(fact["tail"])] for fact in facts],
    }
