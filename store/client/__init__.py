"""Connections, transactions and the stored format. `store.Store` is the entry point."""
