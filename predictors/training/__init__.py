"""Fit the networks of one split, and test them."""
