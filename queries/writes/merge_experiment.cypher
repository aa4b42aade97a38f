// Create or replace an experiment. The staged node $original has its tables.
MERGE (experiment:Experiment {name: $properties.name})
FOREACH (_ IN CASE WHEN experiment.retired THEN [1] END | SET experiment = {name: $properties.name})
SET experiment += $properties, experiment.addedAt = datetime(), experiment.retired = null
WITH experiment
CALL (experiment) {
  MATCH (experiment)-[link:READ_AS]->(former:Original)
  DELETE link, former
}
MATCH (original) WHERE id(original) = $original
REMOVE original:AnnographStaged
SET original:Original
CREATE (experiment)-[:READ_AS]->(original)
