"""Readers of sample matrices."""
