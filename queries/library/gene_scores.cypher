// The contrasts in which KSD or PageRank puts a gene in its top 100.
//   $gene               An id or a symbol.
//   $experiment = null  Only this experiment.
//   $taxon = null       The organism, as an NCBI id in quotes.
// :param {gene: "SDH1", experiment: null, taxon: null}
MATCH (gene:Gene)
WHERE (gene.id = $gene OR (gene.symbol = $gene AND gene.retired IS NULL))
  AND ($taxon IS NULL OR gene.taxon = $taxon)
WITH DISTINCT gene
MATCH (gene)<-[scored:SCORED]-(run:Run)-[:ON]->(contrast:Contrast)
// The row of a gene and its partners in a network points to the gene too, but has another kind.
WHERE run.current AND scored.kind = 'gene'
  AND ($experiment IS NULL OR contrast.experiment = $experiment)
RETURN contrast.experiment AS experiment, contrast.name AS contrast, run.direction AS direction,
  run.method AS method, scored.rank AS rank, scored.annotationRank AS annotation_rank,
  scored.score AS score, gene.symbol AS symbol, gene.taxon AS taxon,
  run.evidence AS evidence, run.classic AS classic
ORDER BY taxon, rank, experiment, contrast, direction DESC, method, classic, evidence
