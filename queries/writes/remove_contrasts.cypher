// Delete contrasts, or soft-delete those that something still refers to. One that has runs stays
// attached to its experiment by HAD_CONTRAST.
UNWIND $nodes AS node
MATCH (contrast) WHERE id(contrast) = node
WITH contrast
MATCH (experiment)-[has:HAS_CONTRAST|HAD_CONTRAST]->(contrast)
SET contrast.retired = true
DELETE has
WITH experiment, contrast
CALL (contrast) {
  MATCH (contrast)-[link:READ_AS]->(original:Original)
  DELETE link, original
}
CALL (experiment, contrast) {
  WITH * WHERE EXISTS { (:Run)-[:ON]->(contrast) }
  CREATE (experiment)-[:HAD_CONTRAST]->(contrast)
}
WITH contrast WHERE NOT EXISTS { (contrast)--() }
DELETE contrast
