// The rows of some contrasts that are stored apart from their vectors.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
WITH contrast
MATCH (contrast)-[:READ_AS]->(original:Original)
RETURN original.rows AS rows, original.values AS values, original.effects AS effects,
  original.padj AS padj
