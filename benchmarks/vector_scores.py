"""Scores of an encoder on similarity sets, probes and retrieval. An encoder here is any `tuples -> array`."""

import tomllib
from collections.abc import Callable, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import bootstrap, spearmanr

from kgevent.embedding.words.table import unit_rows

Triple = Sequence[str]
Encode = Callable[[Sequence[Any]], np.ndarray]
PROBES = tomllib.loads(Path(__file__).with_name("vector_probes.toml").read_text(encoding="utf-8"))
_NAMES = PROBES["names"].split()
_NAME_PAIRS = list(zip(_NAMES, _NAMES[1:] + _NAMES[:1], strict=True))


def cosines(encode: Encode, firsts: Sequence[Triple], seconds: Sequence[Triple]) -> np.ndarray:
    return (unit_rows(encode(firsts)) * unit_rows(encode(seconds))).sum(1)


def _columns(path: Path) -> list[list[Any]]:
    """A similarity file as columns of events, then any rating."""
    rows = [line.split(" | ") for line in path.read_text(encoding="utf-8").splitlines()]
    return [[row[start : start + 3] for row in rows] for start in range(0, len(rows[0]), 3)]


def transitive(encode: Encode, folder: Path) -> tuple[float, float, float]:
    """Spearman's rho with people's ratings, and its 95% bootstrap interval."""
    firsts, seconds, ratings = _columns(folder / "transitive_dev.txt")
    pairs = cosines(encode, firsts, seconds), np.array(ratings, dtype=float).ravel()
    found = bootstrap(pairs, lambda x, y: spearmanr(x, y)[0], paired=True, n_resamples=1000, method="percentile", rng=0)
    return spearmanr(*pairs)[0], *found.confidence_interval


def hard(encode: Encode, folder: Path) -> float:
    columns = _columns(folder / "hard_extend_dev.txt")
    return float(np.mean(cosines(encode, *columns[:2]) > cosines(encode, *columns[2:])))


def _nearer(encode: Encode, cases: Sequence[Sequence[Triple]]) -> float:
    events, paraphrases, others = zip(*cases, strict=True)
    return float(np.mean(cosines(encode, events, paraphrases) > cosines(encode, events, others)))


def roles(encode: Encode) -> float:
    rows = PROBES["roles"]
    return _nearer(encode, [[(a, verb, b), (a, same, b), (b, verb, a)] for verb, same in rows for a, b in _NAME_PAIRS])


def opposites(encode: Encode, kind: str) -> float:
    """`kind` is directions, antonyms or negations."""
    from kgevent.text.actions import read_action

    rows = PROBES.get(kind) or [
        (verb, same, f"does not {read_action(verb).predicate}", object)
        for verb, same, _, object in PROBES["directions"] + PROBES["antonyms"]
    ]
    return _nearer(encode, [[(name, verb, object) for verb in verbs] for *verbs, object in rows for name in _NAMES])


def probe_verbs() -> set[str]:
    from kgevent.text.actions import read_action

    rows = PROBES["roles"] + PROBES["directions"] + PROBES["antonyms"]
    actions = [read_action(action) for row in rows for action in row[:3]]
    return {lemma for action in actions for lemma in (action.verb, action.predicate)}


def founder_gaps(encode: Encode) -> np.ndarray:
    """By how much a founder's quitting is nearer another founder's leaving than a stranger's. Steve Jobs comes first."""
    cases = [
        [(founder, "quits", company), (peer, "leaves", other), (stranger, "leaves", employer)]
        for (founder, company), (peer, other) in permutations(PROBES["founders"], 2)
        for stranger, employer in PROBES["strangers"]
    ]
    events, peers, strangers = zip(*cases, strict=True)
    return cosines(encode, events, peers) - cosines(encode, events, strangers)


def retrieval(queries: np.ndarray, answers: np.ndarray) -> float:
    """Mean reciprocal rank of each query's own answer among all answers. A tie counts against it."""
    scores = unit_rows(queries) @ unit_rows(answers).T
    return float(np.mean(1 / (scores >= scores.diagonal()[:, None]).sum(1)))
