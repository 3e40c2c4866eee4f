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
from kgevent.predictors.settings import TrainSettings
from kgevent.reporting.coverage import pieces, significant
from kgevent.tickers import spellings_by_key
from kgevent.times import DATE_LENGTH

SHOWN_EVENTS, DRAWN_EVENTS, DRAWN_PATHS = 8, 5, 4
USUAL_TICKERS = 3
LARGEST_MOVES = 5
_MEASURES = {  # label, key and format
    "direction": [("Accuracy", "accuracy", ".3f"), ("MCC", "mcc", "+.3f"), ("F1", "f1", ".3f")],
    "size": [("AUC", "auc", ".3f")],
}
_SCORES = {"direction": "P(up) − P(down)", "size": "P(large move) − P(small move)"}


def model_section(predictor: Predictor, tickers: Sequence[str], days: int, mentions: Counter[str]) -> dict[str, Any]:
    """Explains up to `days` days of each of `tickers`: by default those with the most `mentions`. Both go by key."""
    metrics, settings = predictor.metrics, predictor.settings
    baselines = {BASELINE_LABELS[name]: row for name, row in metrics["baselines"].items()}
    section = {
        "name": predictor.name,
        "description": _description(settings),
        "is_control": settings.shuffle_labels,
        "score_meaning": _SCORES[settings.predict],
        "metrics": metrics,
        "measures": [*_MEASURES[settings.predict], ("Average precision", "average_precision", ".3f")],
        "rows": {predictor.name: metrics["test"]} | baselines,
        "undated": predictor.undated(),
    }
    charts = {"name": predictor.name, "move_name": settings.move_name, **_explained(predictor, tickers, days, mentions)}
    try:
        result = predictor.backtest(BacktestSettings())
    except KgeventError as refusal:
        return section | {"charts": charts | {"equity": None}, "backtest": None, "not_traded": str(refusal)}
    equity = {
        "dates": result.equity.index.strftime("%Y-%m-%d").tolist(),
        "curves": result.equity.round(4).to_dict("list"),
    }
    return section | {"charts": charts | {"equity": equity}, "backtest": result}


def _description(settings: TrainSettings) -> str:
    clauses = {
        f"{settings.model} on {settings.method} vectors": True,
        f"predicting the {settings.predict} of the {settings.target} {settings.move_name}": True,
        f"over {settings.horizon} days": settings.horizon > 1,
        f"beyond {settings.abrupt:.1%}": settings.predict == "size",
        f"retrained every {settings.retrain_every}": settings.retrain_every,
        f"with the ablations {', '.join(settings.ablations)}": settings.ablations,
    }
    return ", ".join(clause for clause, holds in clauses.items() if holds)


def _explained(predictor: Predictor, tickers: Sequence[str], days: int, mentions: Counter[str]) -> dict[str, Any]:
    """The chosen stocks, and the days of the largest moves in any stock."""
    scores = _tested_scores(predictor)
    scored, moves = spellings_by_key(scores.ticker.unique()), predictor.abrupt_moves(0)
    moves = moves[moves.date.isin(scores.date)]
    keys = [key for key in tickers if key in scored] or sorted(scored, key=lambda key: -mentions[key])[:USUAL_TICKERS]
    dates = {}
    for ticker in map(scored.__getitem__, keys):
        # Half are the largest moves, right or wrong, so the reader sees failures too. The rest are the boldest scores.
        own = moves.date[moves.ticker == ticker].head(days // 2)
        boldness = scores[scores.ticker == ticker].set_index("date").score.drop(own)
        boldness = boldness if predictor.settings.predict == "size" else boldness.abs()
        dates[ticker] = [*boldness.nlargest(days - len(own)).index, *own]
    largest = moves.drop_duplicates("ticker").head(LARGEST_MOVES)
    for move in largest.itertuples():
        dates.setdefault(move.ticker, []).append(move.date)
    predictor.warm()
    return {
        "stocks": [_stock(predictor, scores[scores.ticker == ticker], own) for ticker, own in dates.items()],
        "largest": largest[["ticker", "move"]].assign(date=largest.date.dt.strftime("%Y-%m-%d")).to_dict("records"),
    }


def _tested_scores(predictor: Predictor) -> pd.DataFrame:
    """The days after `--test-until` are the user's holdout, so the report doesn't show them."""
    scores, until = predictor.scores, predictor.settings.test_until
    return scores[scores["date"] <= until] if until else scores


def _stock(predictor: Predictor, scores: pd.DataFrame, dates: list[pd.Timestamp]) -> dict[str, Any]:
    ticker, market, graph = scores.ticker.iloc[0], predictor.market, predictor.explainer.scorer.fits[-1].graph
    prices = pd.Series(market.adjusted["close"][:, market.tickers.index(ticker)], market.sessions.dates).dropna()
    return {
        "ticker": ticker,
        "first": f"{dates[0]:%Y-%m-%d}",
        "dates": scores.date.dt.strftime("%Y-%m-%d").tolist(),
        "closes": significant(prices.reindex(scores.date, method="ffill")),
        "scores": np.round(scores.score.to_numpy(float), 3).tolist(),
        "explained": {one.date: _day(one, graph) for one in predictor.explain_days(ticker, sorted(set(dates)))},
    }


def _day(explanation: Explanation, graph: Graph) -> dict[str, Any]:
    shown, rest = explanation.events[:SHOWN_EVENTS], explanation.events[SHOWN_EVENTS:]
    return {
        **{name: getattr(explanation, name) for name in ("score", "baseline", "price", "move", "notes")},
        "rest": {"count": len(rest), "contribution": sum(part.contribution for part in rest)},
        "events": [
            {
                "contribution": round(part.contribution, 4),
                "pieces": pieces(part.text, vars(part), part.text_start),
                "details": [part.published[:DATE_LENGTH], *part.details()],
            }
            for part in shown
        ],
        "edges": _edges(explanation, graph),
        "paths_left": len(explanation.paths[DRAWN_PATHS:]),
    }


def _edges(explanation: Explanation, graph: Graph) -> list[dict[str, Any]]:
    """The largest events, from actor to object, then the facts of the first paths."""
    own = {graph.label(entity) for entity in company_ids(graph, explanation.ticker)}

    def node(label: str) -> str:
        return explanation.ticker if label in own else label

    def slot_node(part: EventPart, slot: str) -> str:
        entity = getattr(part, f"{slot}_entity")
        if part.role == slot and part.ticker == explanation.ticker:
            return part.ticker
        return node(graph.label(entity)) if entity in graph.rows else getattr(part, slot)

    edges: list[dict[str, Any]] = []
    for part in explanation.events[:DRAWN_EVENTS]:
        actor, action, object = slot_node(part, "actor"), part.triple[1] or part.type, slot_node(part, "object")
        # An event with one party points at what it says, so that every event is an arrow.
        if not action:
            actor, action, object = part.ticker, "is in", part.headline
        elif actor and object in ("", actor):
            action, object = "", f"{action} {part.object}".strip()
        edges.append({"from": actor or "someone", "label": action, "to": object, "push": round(part.contribution, 4)})
    facts = (fact for path in explanation.paths[:DRAWN_PATHS] for fact in path.facts)
    for head, label, tail in dict.fromkeys(
        (node(fact["head"]), fact["relation"], node(fact["tail"])) for fact in facts
    ):
        edges.append({"from": head, "label": label, "to": tail, "fact": True})
    return edges
