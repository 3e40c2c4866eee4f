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


def _events(texts: dict[str, str]) -> list[dict[str, Any]]:
    return [asdict(event) for event in kgevent.extract([{"id": id, "title": text} for id, text in texts.items()])]


def quality(bench: Bench) -> Iterator[Row]:
    sys.path.append(str(bench.scoring))
    scorer, probes = import_module("type_score"), import_module("vector_probes")
    labelled = scorer.read(bench.data / "event_types/headlines.jsonl")
    events = _events({row["id"]: row["title"] for row in labelled})
    yield Row(
        f"{len(labelled)} model-labelled headlines, on which the rules were developed",
        "F1 of types {type:.3f}, parties {parties:.3f}, amounts {amounts:.3f}; "
        "direction {direction:.3f}, deal status {status:.3f}".format(**scorer.score(labelled, events)),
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
