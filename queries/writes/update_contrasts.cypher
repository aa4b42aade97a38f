// Set the vectors and other properties of contrasts, and their original rows.
UNWIND $rows AS row
MATCH (contrast) WHERE id(contrast) = row.node
WITH contrast, row
MATCH (contrast)-[:READ_AS]->(original:Original)
SET contrast += row.properties, original += row.original
