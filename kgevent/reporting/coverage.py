"""How much of the news became events and links, with examples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.kb.graph import Graph
from kgevent.records import TEXT_FIELDS
from kgevent.store.counts import count
from kgevent.store.run import Run
from kgevent.text.language import is_english

EXAMPLES = 8
TOP = 12
SAMPLED_SHARDS = 20
CONTEXT = 90  # characters shown on each side of an event in a long text
SLOTS = ("actor", "action", "object")


def evenly(total: int, wanted: int) -> np.ndarray:
    """Positions spread over the whole range: examples are taken blind, not chosen for looks."""
    return np.linspace(0, total - 1, min(wanted, total)).round().astype(int)


def significant(values: Iterable[float]) -> list[float | None]:
    """Prices for the page: five digits, whatever their size."""
    return [float(f"{value:.5g}") if np.isfinite(value) else None for value in values]


def pieces(text: str, event: Mapping[str, Any], offset: int = 0) -> list[tuple[str, str]]:
    """The text around an event as (slot, words), with "" for the words between slots. `text` starts at `offset`."""
    spans = sorted((span[0] - offset, span[1] - offset, slot) for slot in SLOTS if (span := event.get(f"{slot}_span")))
    spans = [span for span in spans if span[0] >= 0 and span[1] <= len(text)] or [(0, 0, "")]
    position = max(spans[0][0] - CONTEXT, 0)
    found = [("", "…" * (position > 0))]
    for start, end, slot in spans:
        between = text[position:start]
        if len(between) > 2 * CONTEXT:
            between = f"{between[:CONTEXT]} … {between[-CONTEXT:]}"
        found += [("", between), (slot, text[max(start, position) : end])]
        position = max(position, end)
    found.append(("", text[position : position + 2 * CONTEXT] + "…" * (len(text) > position + 2 * CONTEXT)))
    return [piece for piece in found if piece[1]]


def sample_events(run: Run, graph: Graph, wanted: int) -> list[dict[str, Any]]:
    """First reports from all over the run, each with its `shard`, its `row` there, its `pieces` and linked `names`."""
    sample, shards = [], [run.shards[number] for number in evenly(len(run.shards), SAMPLED_SHARDS)]
    for shard in shards:
        events, documents = run.shard_events(shard), run.shard_documents(shard, TEXT_FIELDS)
        firsts = np.flatnonzero(~events["repeat"].to_numpy(zero_copy_only=False))
        rows = firsts[evenly(len(firsts), -(-wanted // len(shards)))]
        for row, event in zip(rows, events.take(rows).to_pylist(), strict=True):
            text = documents[event["field"]][event["doc_row"] - shard.first_row].as_py()
            names = [party["ticker"] for party in event["parties"]] + [event["actor_ticker"], event["object_ticker"]]
            names += [graph.label(id) for id in (event["actor_entity"], event["object_entity"]) if id]
            shown = {"pieces": pieces(text, event), "names": " ".join(dict.fromkeys(filter(None, names)))}
            sample.append(event | {"shard": shard.number, "row": int(row), **shown})
    return sample


def extraction(run: Run, sample: list[dict[str, Any]]) -> dict[str, Any]:
    actions = tally(run.shard_events(shard, ["predicate"])["predicate"] for shard in run.shards)
    shard = run.shards[len(run.shards) // 2]
    documents = run.shard_documents(shard, [*TEXT_FIELDS, "language"])
    with_event = run.shard_events(shard, ["doc_row"])["doc_row"].to_numpy() - shard.first_row
    without = np.setdiff1d(np.arange(shard.documents), with_event)
    missed = defaultdict(list)
    for document in documents.take(without[evenly(len(without), EXAMPLES // 2)]).to_pylist():
        text = next(filter(None, map(document.get, TEXT_FIELDS)), "")
        missed["With no event" if is_english(text, document["language"]) else "Not English"].append(text[: 2 * CONTEXT])
    return {
        "counts": count(run),
        "examples": [sample[row] for row in evenly(len(sample), EXAMPLES)],
        "missed": missed,
        "top": [(action, number) for action, number in actions.most_common(TOP + 1) if action][:TOP],
    }


def linking(run: Run, graph: Graph, sample: list[dict[str, Any]]) -> dict[str, Any]:
    columns = ["actor_entity", "object_entity"]
    entities = tally(column for shard in run.shards for column in run.shard_events(shard, columns).columns)
    links = [
        (event[slot], graph.label(entity), event[f"{slot}_ticker"] or "", event[f"{slot}_class"])
        for event in sample
        for slot in ("actor", "object")
        if (entity := event[f"{slot}_entity"])
    ]
    return {
        "sources": run.manifest["graph_sources"],
        "entities": len(entities),
        "examples": [links[row] for row in evenly(len(links), TOP - 2)],
        "top": [(graph.label(entity), mentions) for entity, mentions in entities.most_common(TOP)],
    }


def tally(columns: Iterable[pa.ChunkedArray]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for column in columns:
        totals.update({entry["values"]: entry["counts"] for entry in pc.value_counts(column.drop_null()).to_pylist()})
    return totals
