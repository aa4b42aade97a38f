// Every contrast in use.
MATCH (:Experiment)-[:HAS_CONTRAST]->(contrast:Contrast)
RETURN collect(elementId(contrast)) AS nodes
