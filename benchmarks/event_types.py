"""Event types, parties and amounts against labelled headlines, and effects against people's sentiment."""

import gzip
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from importlib import import_module
from typing import Any

import kgevent
from benchmarks.harness import Bench, Row

# Rows of the labelled file, by how the rules met them.
SHARES = {"unseen until the rules were done": slice(3, None, 4), "all": slice(None)}


def _events(texts: dict[str, str]) -> list[dict[str, Any]]:
    return [asdict(event) for event in kgevent.extract([{"id": id, "title": text} for id, text in texts.items()])]


def quality(bench: Bench) -> Iterator[Row]:
    sys.path.append(str(bench.scoring))
    scorer, probes = import_module("type_score"), import_module("vector_probes")
    labelled = scorer.read(bench.data / "event_types/headlines.jsonl")
    events = _events({row["id"]: row["title"] for row in labelled})
    for name, share in SHARES.items():
        figures = scorer.score(labelled[share], events)
        yield Row(
            f"{len(labelled[share])} model-labelled headlines, {name}",
            "F1 of types {type:.3f}, parties {parties:.3f}, amounts {amounts:.3f}; "
            "direction {direction:.3f}, deal status {status:.3f}".format(**figures),
        )
    with gzip.open(bench.data / "linking/sentfin.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    for name, part in (("the half not read", rows[::2]), ("all", rows)):
        found = _events({str(number): row["text"] for number, row in enumerate(part)})
        yield Row(
            f"`effect` against people's sentiment in {len(part):,} SEntFiN headlines, {name}",
            f"accuracy {probes.effects(part, found):.3f}",
            f"always neutral: {probes.effects(part, []):.3f}",
        )
