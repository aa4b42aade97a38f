// The organisms of the experiments that are not retired.
MATCH (experiment:Experiment) WHERE experiment.retired IS NULL
RETURN collect(DISTINCT experiment.taxon) AS taxa
