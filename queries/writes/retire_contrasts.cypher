// Take contrasts out of their experiment. Those with runs stay within reach of it.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
WITH contrast
MATCH (experiment:Experiment)-[has:HAS_CONTRAST]->(contrast)-[link:READ_AS]->(original:Original)
SET contrast.retired = true
DELETE has, link, original
WITH experiment, contrast
MATCH (run:Run)-[:ON]->(contrast)
MERGE (experiment)-[:HAD_CONTRAST]->(contrast)
