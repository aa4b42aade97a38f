// Mark the experiments of these contrasts as edited, since they now differ from their files.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
WITH contrast
MATCH (experiment:Experiment)-[:HAS_CONTRAST]->(contrast)
SET experiment.edited = true
