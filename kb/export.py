"""A run's events with its graph, as Turtle and for PyTorch Geometric."""

import io
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kgevent.errors import KgeventError
from kgevent.kb.graph import NEWS, Graph
from kgevent.kb.rdf.statements import event_turtle, graph_turtle
from kgevent.kb.stage.graph import run_graph
from kgevent.store.outputs import Output
from kgevent.store.run import Run
from kgevent.store.workers import Workers
from kgevent.times import known_at

if TYPE_CHECKING:
    from kgevent.geometric import HeteroData

_EVENT_TEXTS = ("id", "actor", "predicate", "object", "modality")


def turtle_parts(run: Run) -> Iterator[bytes]:
    """The graph, the facts that the news states, the events and their documents. The run must be linked."""
    yield from graph_turtle(run_graph(run))
    yield from Workers().map(partial(event_turtle, run.path), run.shards)


def write_turtle(run: Run, out: Output) -> None:
    with out.open() as stream:
        stream.writelines(turtle_parts(run))


def hetero_data(run: Run, vectors: np.ndarray | None = None) -> "HeteroData":
    """Nodes: entity, event, document. `vectors`, one row for each event, become the events' `x`."""
    from kgevent.geometric import HeteroData

    return HeteroData.from_dict(_stores(run, vectors))


def write_pyg(run: Run, out: Output, vectors: np.ndarray | None = None) -> None:
    """Tensors, strings and numbers only. Open it with `HeteroData.from_dict(torch.load(out, weights_only=True))`."""
    import torch

    buffer = io.BytesIO()  # torch would report a full disk as a fault of its own
    torch.save(_stores(run, vectors), buffer)
    out.write(buffer.getbuffer())


def _stores(run: Run, vectors: np.ndarray | None) -> dict[Any, dict[str, Any]]:
    import torch

    graph = run_graph(run)
    events = run.events([*_EVENT_TEXTS, "negated", "published", "doc_row", "actor_entity", "object_entity"])
    documents = run.documents(["id", "published"])
    stores: dict[Any, dict[str, Any]] = {
        "entity": {
            "num_nodes": len(graph.entities),
            "id": list(graph.rows),
            "label": [entity.label for entity in graph.entities],
            "ticker": [entity.tickers[0] if entity.tickers else "" for entity in graph.entities],
        },
        "event": {
            "num_nodes": len(events),
            **{name: events[name].to_pylist() for name in _EVENT_TEXTS},
            "negated": events["negated"].to_numpy().astype(bool),
            "time": _seconds(events["published"]),
        },
        "document": {
            "num_nodes": len(documents),
            "id": documents["id"].to_pylist(),
            "time": _seconds(documents["published"]),
        },
        ("event", "reported_in", "document"): _edges(events["doc_row"]),
        ("entity", "fact", "entity"): _facts(graph, events["id"]),
    }
    ids = pa.array(list(graph.rows), pa.string())
    for slot in ("actor", "object"):
        stores["event", slot, "entity"] = _edges(pc.index_in(events[f"{slot}_entity"], ids))
    if vectors is not None:
        if len(vectors) != len(events):
            raise KgeventError(f"There are {len(vectors):,} vectors for {len(events):,} events. Run `kgevent embed`.")
        stores["event"]["x"] = np.asarray(vectors, dtype=np.float32)
    for store in stores.values():
        store.update({name: torch.tensor(value) for name, value in store.items() if isinstance(value, np.ndarray)})
    return stores | {
        "_global_store": {"relation_ids": list(graph.relations), "relation_labels": list(graph.relations.values())}
    }


def _seconds(times: pa.ChunkedArray) -> np.ndarray:
    return known_at(times).astype(np.int64)  # NaT becomes the least int64


def _edges(targets: pa.ChunkedArray) -> dict[str, Any]:
    rows = targets.fill_null(-1).to_numpy().astype(np.int64)
    return {"edge_index": np.stack([np.flatnonzero(rows >= 0), rows[rows >= 0]])}


def _facts(graph: Graph, event_ids: pa.ChunkedArray) -> dict[str, Any]:
    first_reports = pc.index_in(
        pc.replace_substring_regex(graph.table["source"], f"^{NEWS}| .*", ""), event_ids.combine_chunks()
    )
    return {
        "edge_index": np.ascontiguousarray(graph.triples[:, ::2].T),
        "edge_type": graph.triples[:, 1],
        "time": _seconds(graph.table["start"]),
        "event": first_reports.fill_null(-1).to_numpy().astype(np.int64),
    }
