// An experiment's contrasts, former ones too, each with its size and the ids of its runs.
MATCH (:Experiment {name: $name})-[:HAS_CONTRAST|HAD_CONTRAST]->(contrast)
RETURN id(contrast) AS node, coalesce(contrast.measured, 0) AS measured,
  COLLECT { MATCH (run:Run)-[:ON]->(contrast) RETURN run.id } AS runs
