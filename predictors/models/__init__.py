"""The published networks, one per file."""
