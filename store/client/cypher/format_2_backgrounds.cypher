// Fill `slots` for each experiment with a background. These are the slots in which its first
// contrast has a value.
MATCH (experiment:Experiment)-[:READ_AS]->(original:Original)
WHERE experiment.genome OR size(original.background) > 0
MATCH (experiment)-[:HAS_CONTRAST]->(contrast:Contrast {position: 0})
WITH original, contrast.values AS vector
SET original.slots = [slot IN range(0, size(vector) - 1) WHERE NOT isNaN(vector[slot])]
