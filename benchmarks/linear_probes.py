"""What a user gets by putting frozen vectors under a linear model. Each probe takes a matrix of vectors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from benchmarks.harness import json_lines

TRAIN_TWEETS, FEW_LABELS, TEST_TWEETS = 8000, 500, 4000
TRAIN_UNTIL, VALID_UNTIL = "2017-02-28", "2017-06-30"


@threadpool_limits.wrap(1)  # the solver is many times slower on more
def _predicted(train: Any, labels: np.ndarray, test: Any) -> np.ndarray:
    return LogisticRegression(alpha=0.1, max_iter=300).fit(normalize(train), labels).predict(normalize(test))


@dataclass(frozen=True)
class Task:
    """`unlabelled` is all that an encoder may be fitted on. Each of `scores` is a training and a test mask."""

    unlabelled: list[str]
    texts: list[str]
    names: list[str] | None
    labels: np.ndarray
    splits: list[tuple[np.ndarray, list[np.ndarray]]]

    def scores(self, vectors: Any) -> list[float]:
        found = []
        for train, tests in self.splits:
            right = _predicted(vectors[train], self.labels[train], vectors) == self.labels
            found += [float(right[test].mean()) for test in tests]
        return found


def topics(data: Path) -> Task:
    """Accuracy with all training labels, and with few."""
    rows = json_lines(data / "topics/tweets.jsonl.gz")
    rows = rows[:TRAIN_TWEETS] + rows[-TEST_TWEETS:]
    texts, places = [row["title"] for row in rows], np.arange(len(rows))
    splits = [(places < count, [places >= TRAIN_TWEETS]) for count in (TRAIN_TWEETS, FEW_LABELS)]
    return Task(texts[:TRAIN_TWEETS], texts, None, np.array([row["topic"] for row in rows]), splits)


def company_sentiment(data: Path) -> Task:
    """Accuracy on every fifth headline, and on those of them whose companies' labels differ."""
    rows = json_lines(data / "linking/sentfin.jsonl.gz")
    items = [(number, row, mention) for number, row in enumerate(rows) for mention in row["mentions"]]
    test = np.array([number % 5 == 0 for number, *_ in items])
    differ = np.array([len({mention["sentiment"] for mention in row["mentions"]}) > 1 for _, row, _ in items])
    return Task(
        [row["text"] for number, row in enumerate(rows) if number % 5],
        [row["text"] for _, row, _ in items],
        [mention["surface"] for *_, mention in items],
        np.array([mention["sentiment"] for *_, mention in items]),
        [(~test, [test, test & differ])],
    )


def market_reaction(vectors: Any, dates: np.ndarray, returns: np.ndarray) -> float:
    """Test correlation with the return, capped at 8%. The ridge's penalty is chosen on the validation period."""
    vectors, returns = normalize(vectors), returns.clip(-0.08, 0.08)
    train, test = dates <= np.datetime64(TRAIN_UNTIL), dates > np.datetime64(VALID_UNTIL)

    def correlation(model: Ridge, rows: np.ndarray) -> float:
        return float(np.corrcoef(model.predict(vectors[rows]), returns[rows])[0, 1])

    models = [Ridge(alpha).fit(vectors[train], returns[train]) for alpha in (1, 3, 10, 30)]
    return correlation(max(models, key=lambda model: correlation(model, ~train & ~test)), test)
