"""Classify headlines with event vectors in a scikit-learn pipeline. The news and companies are invented."""

from pathlib import Path

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import kgevent

kgevent.extract_news(Path(__file__).with_name("news.jsonl"), "example-run")
kgevent.embed("example-run", "ntn", until="2024-01-31")

labelled = {
    "Norvale raises its forecast": "good",
    "Corvane boosts its dividend": "good",
    "Corvane cuts its forecast": "bad",
    "Norvale reduces its dividend": "bad",
}
model = make_pipeline(kgevent.EventVectorizer("example-run", "ntn"), LogisticRegression())
model.fit(list(labelled), list(labelled.values()))
print(*model.predict(["Zentara lifts its outlook", "Zentara slashes its outlook"]))
