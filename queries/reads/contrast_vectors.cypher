// The vectors of some contrasts.
UNWIND $nodes AS node
MATCH (contrast:Contrast)-[:READ_AS]->(original:Original) WHERE elementId(contrast) = node
RETURN contrast.values AS values, contrast.effects AS effects, original.chosen AS chosen,
  original.design AS design
