"""Pass event vectors to their entities with PyTorch Geometric. The news and companies are invented."""

from pathlib import Path

from torch_geometric.nn import SAGEConv

import kgevent
from kgevent.kb.export import hetero_data

here = Path(__file__).parent
kgevent.extract_news(here / "news.jsonl", "example-run")
kgevent.link("example-run", here / "companies.csv")
encoder = kgevent.embed("example-run", "ntn", until="2024-01-31")

run = kgevent.Run("example-run")
data = hetero_data(run, encoder.encode(run.events()))
layer = SAGEConv(encoder.dim, 16, root_weight=False)
sizes = (data["event"].num_nodes, data["entity"].num_nodes)
entities = layer((data["event"].x, None), data["event", "actor", "entity"].edge_index, size=sizes)
print(f"{sizes[0]} events -> entity vectors of shape {tuple(entities.shape)}")
