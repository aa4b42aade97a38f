// The columns that some contrasts were read as.
UNWIND $nodes AS node
MATCH (contrast:Contrast)-[:READ_AS]->(original:Original) WHERE elementId(contrast) = node
RETURN original.values AS values, original.effects AS effects, original.padj AS padj
