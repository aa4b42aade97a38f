// The genes that are most often in a module with a gene.
// `share` is the fraction of the gene's modules that also contain the other gene.
// Runs on different evidence are counted separately.
//   $gene          An id or a symbol.
//   $limit = 50    The maximum number of genes.
//   $taxon = null  The organism, as an NCBI id in quotes.
// :param {gene: "CIT1", limit: 50, taxon: null}
MATCH (gene:Gene)
WHERE (gene.id = $gene OR (gene.symbol = $gene AND gene.retired IS NULL))
  AND ($taxon IS NULL OR gene.taxon = $taxon)
WITH DISTINCT gene
MATCH (gene)<-[:CONTAINS]-(module:Module)<-[:FOUND]-(run:Run)
WHERE run.current
WITH gene, run.evidence AS evidence, run.classic AS classic, collect(module) AS modules
UNWIND modules AS module
MATCH (module)-[:CONTAINS]->(other)
WITH gene, evidence, classic, size(modules) AS total, other, count(*) AS together
WHERE other <> gene AND other:Gene
RETURN other.symbol AS symbol, other.id AS id, together AS modules,
  toFloat(together) / total AS share, gene.taxon AS taxon, evidence, classic
ORDER BY classic, modules DESC, taxon, symbol, evidence LIMIT toInteger($limit)
