"""Matching identifiers to genes, and merging the gene records of different sources."""
