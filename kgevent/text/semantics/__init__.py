"""What a parsed text says of companies: each event's type, its parties with their effects, and its amounts."""
