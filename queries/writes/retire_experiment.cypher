// Soft-delete an experiment, and delete its original tables.
MATCH (experiment:Experiment {name: $name})
SET experiment.retired = true
WITH experiment
MATCH (experiment)-[link:READ_AS]->(original:Original)
DELETE link, original
