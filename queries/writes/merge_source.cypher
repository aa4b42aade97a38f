// Create or replace a source, and keep its tables as they were read.
MERGE (source:Source {name: $properties.name})
SET source += $properties, source.loadedAt = datetime(), source.retired = null
MERGE (source)-[:READ_AS]->(original:Original)
SET original = $tables
