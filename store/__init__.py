"""The private server, connections, transactions, schema and backup."""
