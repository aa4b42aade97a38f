// The genes with exactly this id or symbol, found through the indexes.
MATCH (gene:Gene)
WHERE (gene.id = $name OR gene.symbol = $name) AND gene.taxon IS NOT NULL
RETURN gene.id AS id, coalesce(gene.symbol, gene.id) AS symbol, gene.taxon AS taxon,
  coalesce(gene.retired, false) AS retired
