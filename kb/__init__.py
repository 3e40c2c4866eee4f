"""The knowledge graph: store, loaders, linker and TransE."""
