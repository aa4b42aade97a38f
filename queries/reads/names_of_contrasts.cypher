// The names of the contrasts of some experiments.
UNWIND $experiments AS name
MATCH (:Experiment {name: name})-[:HAS_CONTRAST]->(contrast)
RETURN collect(DISTINCT contrast.name) AS names
