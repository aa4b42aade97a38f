// Delete those of the given retired nodes that have no relationships. A gene with a slot is kept
// if its organism is among $measured, since contrasts' vectors may refer to that slot.
CALL () {
  UNWIND $genes AS id MATCH (node:Gene {id: id}) RETURN node
  UNION ALL UNWIND $terms AS id MATCH (node:Term {id: id}) RETURN node
  UNION ALL UNWIND $substrates AS id MATCH (node:Substrate {id: id}) RETURN node
  UNION ALL UNWIND $sets AS id MATCH (node:GeneSet {id: id}) RETURN node
  UNION ALL UNWIND $sources AS id MATCH (node:Source {name: id}) RETURN node
}
WITH node
WHERE node.retired AND NOT EXISTS { (node)--() } AND (node.slot IS NULL OR NOT node.taxon IN $measured)
DELETE node
