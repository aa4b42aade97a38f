"""The private Neo4j server: installing, running and backing it up."""
