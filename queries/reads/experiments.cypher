// Every experiment that is not retired.
MATCH (experiment:Experiment) WHERE experiment.retired IS NULL
RETURN experiment {.*, addedAt: toString(experiment.addedAt)} AS experiment
ORDER BY experiment.name
