"""Cypher as files, and the thin functions that run it."""
