// Move the genes and experiments of an unidentified organism to the one that they belong to.
CALL () {
  MATCH (node:Gene {taxon: $former}) RETURN node
  UNION ALL MATCH (node:Contrast {taxon: $former}) RETURN node
  UNION ALL MATCH (node:Experiment {taxon: $former}) RETURN node
}
SET node.taxon = $taxon
