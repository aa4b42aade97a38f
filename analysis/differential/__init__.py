"""Differential expression, and the test on samples."""
