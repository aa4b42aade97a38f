// Some contrasts' original columns, with a value for each row of the user's file.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
WITH contrast
MATCH (contrast)-[:READ_AS]->(original:Original)
RETURN original.values AS values, original.effects AS effects, original.padj AS padj
