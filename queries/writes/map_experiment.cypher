// Record how an experiment's identifiers map.
MATCH (experiment:Experiment {name: $name})-[:READ_AS]->(original:Original)
SET original.mapping = $mapping, experiment.mapped = $mapped
