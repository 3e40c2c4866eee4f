"""Vectors for each document, and for each ticker and trading day. The news and companies are invented."""

from pathlib import Path

import kgevent

here = Path(__file__).parent
kgevent.extract_news(here / "news.jsonl", "example-run")
kgevent.link("example-run", here / "companies.csv")
kgevent.embed("example-run", "ntn", until="2024-01-31")

documents = kgevent.document_vectors("example-run", "ntn")
print(documents[["doc_id", "title", "events", "v0", "v1"]].head(3))

days = kgevent.features("example-run", "ntn")
print(days[~days.fitted][["date", "ticker", "events", "v0", "v1"]].head(3))  # only these rows are out of sample
