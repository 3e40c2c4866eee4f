"""Event vectors: word tables, networks, their training, and the encoder that joins them."""
