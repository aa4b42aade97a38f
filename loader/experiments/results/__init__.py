"""Readers of results tables."""
