"""Readers for the news, price and company files that users bring."""
