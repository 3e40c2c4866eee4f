"""Event vectors."""
