// Delete runs and their modules, or soft-delete those that a user's relationship still refers to.
UNWIND $ids AS id
MATCH (run:Run {id: id})
UNWIND COLLECT { MATCH (run)-[:FOUND]->(module:Module) RETURN module } + run AS node
SET node.retired = true, run.latest = false, run.current = false, run.sequence = null
WITH node
CALL (node) {
  MATCH (node)-[link:ON|FOUND|SCORED|CONTAINS|LINKED_BY]->(end)
  WHERE end:Gene OR end:Term OR end:Substrate OR end:GeneSet OR end:Module OR end:Contrast
  DELETE link
}
WITH collect(node) AS nodes
UNWIND nodes AS node
WITH node WHERE NOT EXISTS { (node)--() }
DELETE node
