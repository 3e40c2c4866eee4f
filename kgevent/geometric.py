"""What kgevent takes from PyTorch Geometric, imported without its warning."""

import warnings

with warnings.catch_warnings():
    # It scripts some of its classes on import, which torch warns of. kgevent uses none of those.
    warnings.filterwarnings("ignore", "`torch.jit.script`", FutureWarning)
    from torch_geometric.data import HeteroData
    from torch_geometric.nn import GATConv, GCNConv

__all__ = ["GATConv", "GCNConv", "HeteroData"]
