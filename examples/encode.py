"""Fit on earlier news, export the encoder, and encode new events with it. The news and companies are invented."""

from pathlib import Path

import kgevent

kgevent.extract_news(Path(__file__).with_name("news.jsonl"), "example-run")
kgevent.embed("example-run", "ntn", until="2024-01-31").save("example-run/exported")

encoder = kgevent.load("example-run/exported")
events = [
    ("Norvale", "buys", "Brightwell"),
    ("Brightwell", "was acquired by", "Norvale"),
    ("Brightwell", "buys", "Norvale"),
    ("Norvale", "did not buy", "Brightwell"),
    ("Quorvex", "buys", "Brightwell"),
]
vectors = encoder.encode(events)
for event, cosine, unseen in zip(events, vectors @ vectors[0], encoder.unseen(events), strict=True):
    print(f"{cosine:5.2f}", *event, "(unseen)" * int(unseen))
