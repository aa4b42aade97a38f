// One of the tables that an experiment was read as.
MATCH (:Experiment {name: $name})-[:READ_AS]->(original:Original)
RETURN original[$table] AS table
