// The values of a term's genes in one contrast, highest first.
//   $term              The term's id.
//   $experiment        The experiment's name.
//   $contrast          The contrast's name.
//   $inherited = true  Also count the terms below it.
// :param {term: "GO:0006099", experiment: "yeast_stress", contrast: "diauxic_shift_1230min", inherited: true}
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
  AND NOT coalesce(below.retired OR below.obsolete, false)
MATCH (below)<-[link:ANNOTATED_WITH]-(gene:Gene)
WHERE coalesce(link.codes, []) <> ['ND'] AND gene.retired IS NULL
WITH collect(DISTINCT gene) AS genes
MATCH (:Experiment {name: $experiment})-[:HAS_CONTRAST]->(contrast:Contrast {name: $contrast})
WITH genes, contrast.values AS vector, contrast.effects AS effects, contrast.padj AS padj
// A slot belongs to one gene, so another organism's genes have no value here.
UNWIND [gene IN genes WHERE NOT isNaN(vector[gene.slot])] AS gene
RETURN gene.symbol AS symbol, gene.id AS id, vector[gene.slot] AS value,
  effects[gene.slot] AS effect, padj[gene.slot] AS padj
ORDER BY value DESC, symbol
