"""Connections, transactions and the stored format."""
