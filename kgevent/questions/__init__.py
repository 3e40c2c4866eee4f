"""What a user asks of a linked run: rows that pass `filters`, the `returns` around them, and their `event_study`."""
