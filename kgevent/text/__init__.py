"""Parsing, event rules and generalisation."""

from kgevent.text import compiled

if not compiled.is_in_use():
    compiled.prefer_sources()
