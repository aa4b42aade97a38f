// Create or replace a source, and store its original tables.
MERGE (source:Source {name: $properties.name})
SET source += $properties, source.loadedAt = datetime(), source.retired = null
MERGE (source)-[:READ_AS]->(original:Original)
SET original = $tables
