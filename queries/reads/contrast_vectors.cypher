// The vectors of some contrasts.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
WITH contrast
MATCH (contrast)-[:READ_AS]->(original:Original)
RETURN contrast.values AS values, contrast.effects AS effects,
  CASE WHEN $padj THEN contrast.padj END AS padj, original.chosen AS chosen,
  original.design AS design
