// The name of every experiment that is not retired.
MATCH (experiment:Experiment) WHERE experiment.retired IS NULL
RETURN collect(experiment.name) AS names
