// Create or replace runs and their modules. A repeated run keeps its nodes, so that whatever
// people have attached to them stays. Returns the element ids of each run and its modules.
UNWIND $runs AS row
MATCH (contrast) WHERE elementId(contrast) = row.contrast
MERGE (run:Run {id: row.id})
ON CREATE SET run.latest = false, run.current = false
SET run += row.properties, run.createdAt = datetime(), run.retired = null
MERGE (run)-[:ON]->(contrast)
WITH run, row, contrast
CALL (run, contrast) {
  MATCH (run)-[on:ON]->(former:Contrast) WHERE former <> contrast
  DELETE on
}
WITH run, row, COLLECT {
  MATCH (run)-[:FOUND]->(old:Module) RETURN old ORDER BY old.module
} AS olds
CALL (run, olds) {
  UNWIND olds + run AS node
  MATCH (node)-[link:SCORED|CONTAINS|LINKED_BY]->(end)
  WHERE end:Gene OR end:Term OR end:Substrate OR end:GeneSet
  DELETE link
}
CALL (run, row, olds) {
  UNWIND olds[size(row.modules)..] AS surplus
  MATCH (run)-[found:FOUND]->(surplus)
  SET surplus.retired = true
  DELETE found
}
CALL (run, row, olds) {
  UNWIND range(0, size(row.modules) - 1) AS i
  CALL (run, olds, i) {
    WITH * WHERE i < size(olds)
    RETURN olds[i] AS module
    UNION ALL
    WITH * WHERE i >= size(olds)
    CREATE (run)-[:FOUND]->(module:Module)
    RETURN module
  }
  SET module += row.modules[i]
  RETURN collect(elementId(module)) AS modules
}
RETURN elementId(run) AS run, modules
