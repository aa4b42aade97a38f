// Delete up to $most retired nodes that have no relationships. A gene with a slot is kept while its
// organism has a contrast, whose vectors may refer to that slot.
WITH COLLECT { MATCH (contrast:Contrast) RETURN DISTINCT contrast.taxon } AS measured
CALL () {
  MATCH (node:Gene {retired: true}) RETURN node
  UNION ALL MATCH (node:Term {retired: true}) RETURN node
  UNION ALL MATCH (node:Substrate {retired: true}) RETURN node
  UNION ALL MATCH (node:GeneSet {retired: true}) RETURN node
  UNION ALL MATCH (node:Source {retired: true}) RETURN node
  UNION ALL MATCH (node:Module {retired: true}) RETURN node
  UNION ALL MATCH (node:Run {retired: true}) RETURN node
  UNION ALL MATCH (node:Contrast {retired: true}) RETURN node
  UNION ALL MATCH (node:Experiment {retired: true}) RETURN node
}
WITH node, measured
WHERE NOT EXISTS { (node)--() } AND (node.slot IS NULL OR NOT node.taxon IN measured)
WITH node LIMIT $most
DELETE node
