"""Scores the forecaster on a dated benchmark: each tail of a period is ranked knowing all facts of earlier ones."""

from pathlib import Path
from typing import Any

import numpy as np

from kgevent.errors import KgeventError
from kgevent.kb.forecast import DECAY, Forecaster
from kgevent.kb.forecast.history import decayed_counts
from kgevent.kb.load.id_coded import is_id_coded, read_id_coded
from kgevent.kb.transe import TransESettings, rank_scores

_AT_ONCE = 1024


def evaluate_forecast(folder: Path, split: str, settings: TransESettings) -> dict[str, Any]:
    """TransE and the weights are fitted on the periods before the split. Ranks are unfiltered."""
    if not is_id_coded(folder):
        raise KgeventError(f"{folder} needs entity2id, relation2id, train and {split} files for --forecast.")
    entities, relations, splits, _ = read_id_coded(folder)
    if not len(splits.get(split, ())):
        others = " Give --split valid." * (split == "test" and "valid" in splits)
        raise KgeventError(f"{folder} has no {split} file with facts in it.{others}")
    facts, sizes = np.concatenate(list(splits.values())), (len(entities), len(relations))
    # Some sets count their periods in hours.
    facts[:, 3] //= max(1, np.gcd.reduce(facts[:, 3] - facts[:, 3].min()))
    first = sum(len(rows) for rows in list(splits.values())[: list(splits).index(split)])
    asked = facts[first : first + len(splits[split])]
    known = facts[facts[:, 3] < asked[:, 3].min()]
    if not len(known):
        raise KgeventError(f"No fact in {folder} is earlier than its {split} file. The fourth column must be the time.")
    forecasts = Forecaster(known, sizes, settings).probabilities(facts, asked)
    ranks = np.concatenate([_ranks(scores, queries[:, 2]) for queries, scores in forecasts])
    baseline = [
        _ranks(decayed_counts(facts[facts[:, 3] < period], queries, sizes, DECAY), queries[:, 2])
        for period in np.unique(asked[:, 3])
        for due in [asked[asked[:, 3] == period]]
        for queries in np.split(due, range(_AT_ONCE, len(due), _AT_ONCE))
    ]
    counts = {name: len(rows) for name, rows in splits.items()}
    return rank_scores(ranks) | {"decayed_counts": rank_scores(np.concatenate(baseline)), "triples": counts}


def _ranks(scores: np.ndarray, tails: np.ndarray) -> np.ndarray:
    """Among all entities, with ties at their mean rank."""
    own = scores[np.arange(len(tails)), tails][:, None]
    return np.asarray((scores > own).sum(1) + ((scores == own).sum(1) + 1) / 2)
