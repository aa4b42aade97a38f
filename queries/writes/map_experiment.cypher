// Record how an experiment's identifiers map, and the slots that its rows and background fill.
MATCH (experiment:Experiment {name: $name})-[:READ_AS]->(original:Original)
SET original += $tables, experiment += $properties
