"""The link stage: `linking` links a run's shards, and `graph` gives the graph that the linked run has."""

from kgevent.kb.stage.graph import linked_subgraph, run_graph
from kgevent.kb.stage.linking import stored_graph

__all__ = ["linked_subgraph", "run_graph", "stored_graph"]
