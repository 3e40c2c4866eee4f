"""Parsing, event rules and generalisation."""
