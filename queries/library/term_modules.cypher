// The contrasts in which a term links the genes of a module.
//   $term               The term's id.
//   $inherited = false  Also count the terms below it.
//   $experiment = null  Only this experiment.
//   $taxon = null       The organism, as an NCBI id in quotes.
// :param {term: "GO:0006099", inherited: false, experiment: null, taxon: null}
MATCH (term:Term {id: $term})
CALL (term) {
  RETURN term AS below
  UNION
  WITH * WHERE $inherited
  MATCH (term)<-[:IS_A|PART_OF*1..]-(below:Term)
  RETURN DISTINCT below
}
WITH term, below
WHERE coalesce(below.namespace, '') = coalesce(term.namespace, '')
MATCH (below)<-[:LINKED_BY]-(module:Module)<-[:FOUND]-(run:Run)-[:ON]->(contrast:Contrast)
WHERE run.current AND ($taxon IS NULL OR contrast.taxon = $taxon)
  AND ($experiment IS NULL OR contrast.experiment = $experiment)
WITH contrast, run, module, below ORDER BY below.name
WITH contrast, run, module, collect(below.name) AS terms
RETURN contrast.experiment AS experiment, contrast.name AS contrast, run.direction AS direction,
  module.module AS module, module.label AS label, module.size AS size,
  module.pAdjusted AS p_adjusted, terms, contrast.taxon AS taxon,
  run.evidence AS evidence, run.classic AS classic
ORDER BY taxon, experiment, contrast, classic, evidence, direction DESC, module
