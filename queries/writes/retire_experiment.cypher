// Soft-delete an experiment and its contrasts, and return the ids of their runs.
MATCH (experiment:Experiment {name: $name})
CALL (experiment) {
  MATCH (experiment)-[has:HAS_CONTRAST|HAD_CONTRAST]->(contrast:Contrast)
  DELETE has
  RETURN collect(contrast) AS contrasts
}
UNWIND contrasts + experiment AS node
SET node.retired = true
WITH node
CALL (node) {
  MATCH (node)-[link:READ_AS]->(original:Original)
  DELETE link, original
}
MATCH (run:Run)-[:ON]->(node)
RETURN collect(run.id) AS runs
