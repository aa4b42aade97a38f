// Delete the retired nodes that have no relationships. A gene with a slot is kept while its
// organism has a contrast, whose vectors may refer to that slot.
WITH COLLECT { MATCH (contrast:Contrast) RETURN DISTINCT contrast.taxon } AS measured
CALL () {
  MATCH (node:Module) RETURN node
  UNION ALL MATCH (node:Run) RETURN node
  UNION ALL MATCH (node:Contrast) RETURN node
  UNION ALL MATCH (node:Experiment) RETURN node
  UNION ALL MATCH (node:Source) RETURN node
  UNION ALL MATCH (node:Gene) RETURN node
  UNION ALL MATCH (node:Term) RETURN node
  UNION ALL MATCH (node:Substrate) RETURN node
  UNION ALL MATCH (node:GeneSet) RETURN node
}
WITH node, measured
WHERE node.retired AND NOT EXISTS { (node)--() } AND (node.slot IS NULL OR NOT node.taxon IN measured)
DELETE node
RETURN count(*) AS deleted
