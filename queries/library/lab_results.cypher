// The modules that contain a gene linked to one of the lab's nodes.
// Run `annograph link LABEL --property P` first.
//   $label              The label of the lab's nodes.
//   $property           The property to show them by.
//   $value = null       Only the nodes with this value in it.
//   $experiment = null  Only this experiment.
//   $taxon = null       The organism, as an NCBI id in quotes.
// :param {label: "Strain", property: "name", value: null, experiment: null, taxon: null}
MATCH (gene:Gene)-[:LINKED_TO]->(node)
WHERE $label IN labels(node) AND ($taxon IS NULL OR gene.taxon = $taxon)
  AND ($value IS NULL OR $value IN toStringList([] + node[$property]))
WITH DISTINCT gene, node
MATCH (gene)<-[:CONTAINS]-(module:Module)<-[:FOUND]-(run:Run)-[:ON]->(contrast:Contrast)
WHERE run.current AND ($experiment IS NULL OR contrast.experiment = $experiment)
RETURN node[$property] AS node, gene.symbol AS symbol,
  contrast.experiment AS experiment, contrast.name AS contrast, run.direction AS direction,
  module.module AS module, module.label AS label, module.size AS size,
  module.pAdjusted AS p_adjusted, gene.taxon AS taxon,
  run.evidence AS evidence, run.classic AS classic
ORDER BY node, symbol, experiment, contrast, classic, evidence, direction DESC, module
