"""One call per command. Each runs the earlier stages that it needs, and stages never call each other."""
