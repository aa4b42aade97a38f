"""Installing, running and backing up the private Neo4j. `private.Server` is the entry point."""
