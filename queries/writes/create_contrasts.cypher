// Make pairs of staged nodes into an experiment's contrasts and their original rows.
MATCH (experiment:Experiment {name: $experiment})
UNWIND $pairs AS pair
MATCH (contrast) WHERE id(contrast) = pair[0]
MATCH (original) WHERE id(original) = pair[1]
REMOVE contrast:AnnographStaged, original:AnnographStaged
SET contrast:Contrast, original:Original
CREATE (experiment)-[:HAS_CONTRAST]->(contrast)-[:READ_AS]->(original)
