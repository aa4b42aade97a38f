// Each label of the nodes that are not annograph's own, with their properties.
MATCH (node)
WHERE NOT node:Gene|Term|Substrate|GeneSet|Source|Experiment|Contrast|Run|Module|Original
  AND NOT node:AnnographStore|AnnographJournal|AnnographStaged
UNWIND labels(node) AS label
UNWIND keys(node) + [null] AS key
RETURN label, collect(DISTINCT key) AS properties ORDER BY label
