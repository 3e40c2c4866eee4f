"""Word vectors: where they come from, and how a phrase is looked up in them."""
