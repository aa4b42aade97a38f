// Create or replace an experiment, and store its original tables.
MERGE (experiment:Experiment {name: $properties.name})
FOREACH (_ IN CASE WHEN experiment.retired THEN [1] END | SET experiment = {name: $properties.name})
SET experiment += $properties, experiment.addedAt = datetime(), experiment.retired = null
MERGE (experiment)-[:READ_AS]->(original:Original)
SET original = $tables
