"""Objectives for the tensor network, and the loop that minimises them."""
