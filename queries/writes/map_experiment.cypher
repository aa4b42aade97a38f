// Record how an experiment's identifiers map, and the slots that its background fills.
MATCH (experiment:Experiment {name: $name})-[:READ_AS]->(original:Original)
SET original.mapping = $mapping, original.slots = $slots, experiment.mapped = $mapped
