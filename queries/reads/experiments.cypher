// Those of some experiments that are not retired.
UNWIND $names AS name
MATCH (experiment:Experiment {name: name}) WHERE experiment.retired IS NULL
RETURN experiment {.*, addedAt: toString(experiment.addedAt)} AS experiment
