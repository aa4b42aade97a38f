// The names of an experiment's contrasts, former ones too. No row if there is no such experiment.
MATCH (experiment:Experiment {name: $experiment}) WHERE experiment.retired IS NULL
RETURN COLLECT {
  MATCH (experiment)-[:HAS_CONTRAST|HAD_CONTRAST]->(contrast:Contrast) RETURN contrast.name
} AS names
