// One of the tables that a source was read as.
MATCH (:Source {name: $name})-[:READ_AS]->(original:Original)
RETURN original[$table] AS table
