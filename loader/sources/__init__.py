"""Bringing the graph in line with a changed set of sources."""
