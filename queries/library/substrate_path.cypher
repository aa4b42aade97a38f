// The shortest paths from one enzyme to another through shared substrates.
// Currency metabolites such as water and ATP would join everything, so paths avoid substrates
// of many enzymes.
// A path has no direction and no compartment.
//   $gene           An id or a symbol.
//   $other_gene     A second gene of the same organism.
//   $max_size = 40  Avoid substrates with more enzymes than this.
//   $avoid = []     Names of further substrates to avoid.
//   $limit = 20     The maximum number of paths.
//   $taxon = null   The organism, as an NCBI id in quotes.
// :param {gene: "CIT1", other_gene: "FUM1", max_size: 40, avoid: [], limit: 20, taxon: null}
MATCH (gene:Gene)
WHERE (gene.id = $gene OR (gene.symbol = $gene AND gene.retired IS NULL))
  AND ($taxon IS NULL OR gene.taxon = $taxon)
WITH DISTINCT gene
MATCH (other:Gene)
WHERE (other.id = $other_gene OR (other.symbol = $other_gene AND other.retired IS NULL))
  AND other.taxon = gene.taxon AND other <> gene
WITH DISTINCT gene, other
WITH gene, other, COLLECT {
  MATCH (substrate:Substrate)
  WHERE substrate.retired OR toLower(substrate.name) IN [name IN $avoid | toLower(name)]
    OR CASE WHEN COUNT { (substrate)<-[:ACTS_ON]-() } > $max_size THEN COUNT {
      MATCH (substrate)<-[:ACTS_ON]-(enzyme:Gene) WHERE enzyme.taxon = gene.taxon
      RETURN DISTINCT enzyme LIMIT toInteger($max_size) + 1
    } > $max_size END
  RETURN substrate
} AS avoided
CALL (gene, other, avoided) {
  MATCH path = allShortestPaths((gene)-[:ACTS_ON*]-(other))
  WHERE all(node IN nodes(path)
    WHERE (node:Substrate AND NOT node IN avoided) OR (node:Gene AND node.taxon = gene.taxon))
  // Lipids that differ only in their chains can give a huge number of paths.
  RETURN nodes(path) AS nodes LIMIT 2000
}
WITH DISTINCT gene, nodes
RETURN size(nodes) / 2 AS steps, [node IN nodes WHERE node:Gene | node.symbol] AS genes,
  [node IN nodes WHERE node:Substrate | node.name] AS substrates, gene.taxon AS taxon
ORDER BY taxon, genes, substrates LIMIT toInteger($limit)
