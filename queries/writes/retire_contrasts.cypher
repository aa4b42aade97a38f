// Soft-delete contrasts. One that has runs stays attached to its experiment by HAD_CONTRAST.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
WITH contrast
MATCH (experiment:Experiment)-[has:HAS_CONTRAST]->(contrast)-[link:READ_AS]->(original:Original)
SET contrast.retired = true
DELETE has, link, original
WITH experiment, contrast
MATCH (run:Run)-[:ON]->(contrast)
MERGE (experiment)-[:HAD_CONTRAST]->(contrast)
