// The element id of every contrast that is not retired.
MATCH (:Experiment)-[:HAS_CONTRAST]->(contrast:Contrast)
RETURN collect(elementId(contrast)) AS nodes
