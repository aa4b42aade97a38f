"""The Neo4j database: `server` runs a private one, and `client` reads and writes any."""
