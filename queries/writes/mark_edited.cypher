// Record that the experiments of these contrasts no longer hold just what their files did.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
WITH contrast
MATCH (experiment:Experiment)-[:HAS_CONTRAST]->(contrast)
SET experiment.edited = true
