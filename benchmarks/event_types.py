"""Event types, parties and amounts against labelled headlines, and effects against people's sentiment."""

from collections.abc import Iterator

from benchmarks.extraction import events_by_text
from benchmarks.harness import Bench, Row, json_lines
from benchmarks.scorers import typed


def quality(bench: Bench) -> Iterator[Row]:
    if bench.has("event_types"):
        rows = json_lines(bench.data / "event_types/headlines.jsonl")
        scores = typed.score([row["events"] for row in rows], events_by_text([row["title"] for row in rows]))
        yield Row(
            f"{len(rows)} model-labelled headlines, on which the rules were developed",
            "F1 of types {type:.3f}, parties {parties:.3f}, amounts {amounts:.3f}; "
            "direction {direction:.3f}, deal status {status:.3f}".format(**scores),
        )
    rows = json_lines(bench.data / "linking/sentfin.jsonl.gz")
    mentions, found = [row["mentions"] for row in rows], events_by_text([row["text"] for row in rows])
    for name, step in (("the half not read", 2), ("all", 1)):
        part = mentions[::step]
        yield Row(
            f"`effect` against people's sentiment in {len(part):,} SEntFiN headlines, {name}",
            f"accuracy {typed.effect_accuracy(part, found[::step]):.3f}",
            f"always neutral: {typed.effect_accuracy(part, [[]] * len(part)):.3f}",
        )
