"""Readers of experiments."""
