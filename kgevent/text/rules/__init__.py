"""From trees to events. One set of rules reads the trees of every parser."""
