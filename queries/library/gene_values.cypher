// A gene's value in every contrast that measured it, highest first.
// Contrasts may differ in their `statistic`; `annograph gene` gives ranks, which compare better.
//   $gene               An id or a symbol.
//   $experiment = null  Only this experiment.
//   $taxon = null       The organism, as an NCBI id in quotes.
// :param {gene: "HSP12", experiment: null, taxon: null}
MATCH (gene:Gene)
WHERE (gene.id = $gene OR (gene.symbol = $gene AND gene.retired IS NULL))
  AND ($taxon IS NULL OR gene.taxon = $taxon)
WITH DISTINCT gene
MATCH (contrast:Contrast)
WHERE contrast.taxon = gene.taxon AND contrast.retired IS NULL
  AND ($experiment IS NULL OR contrast.experiment = $experiment)
WITH gene, contrast, contrast.values[gene.slot] AS value
WHERE NOT isNaN(value)
RETURN contrast.experiment AS experiment, contrast.name AS contrast, value,
  contrast.statistic AS statistic, gene.symbol AS symbol, gene.taxon AS taxon
ORDER BY taxon, value DESC, experiment, contrast
