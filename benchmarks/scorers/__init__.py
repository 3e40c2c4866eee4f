"""How extraction is scored against labels."""
