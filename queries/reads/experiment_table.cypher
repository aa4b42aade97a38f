// One of an experiment's original tables.
MATCH (:Experiment {name: $name})-[:READ_AS]->(original:Original)
RETURN original[$table] AS table
