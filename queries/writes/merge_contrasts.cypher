// Upsert the contrasts of an experiment, and their original rows.
MATCH (experiment:Experiment {name: $experiment})
UNWIND $rows AS row
CALL (experiment, row) {
  WITH * WHERE row.node IS NULL
  CREATE (experiment)-[:HAS_CONTRAST]->(contrast:Contrast)-[:READ_AS]->(original:Original)
  RETURN contrast, original
  UNION ALL
  MATCH (contrast) WHERE id(contrast) = row.node
  WITH contrast
  MATCH (contrast)-[:READ_AS]->(original:Original)
  RETURN contrast, original
}
SET contrast += row.properties, original += row.original
