// One of a source's original tables.
MATCH (:Source {name: $name})-[:READ_AS]->(original:Original)
RETURN original[$table] AS table
