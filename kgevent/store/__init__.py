"""The run folder, and the shards that stages read and write in it."""
