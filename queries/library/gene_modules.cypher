// The contrasts in which a gene is in a module.
//   $gene               An id or a symbol.
//   $experiment = null  Only this experiment.
//   $taxon = null       The organism, as an NCBI id in quotes.
// :param {gene: "HSP12", experiment: null, taxon: null}
MATCH (gene:Gene)
WHERE (gene.id = $gene OR (gene.symbol = $gene AND gene.retired IS NULL))
  AND ($taxon IS NULL OR gene.taxon = $taxon)
WITH DISTINCT gene
MATCH (gene)<-[:CONTAINS]-(module:Module)<-[:FOUND]-(run:Run)-[:ON]->(contrast:Contrast)
WHERE run.current AND ($experiment IS NULL OR contrast.experiment = $experiment)
RETURN contrast.experiment AS experiment, contrast.name AS contrast, run.direction AS direction,
  module.module AS module, module.label AS label, module.size AS size,
  module.pAdjusted AS p_adjusted, gene.symbol AS symbol, gene.taxon AS taxon,
  run.evidence AS evidence, run.classic AS classic
ORDER BY taxon, experiment, contrast, classic, evidence, direction DESC, module
