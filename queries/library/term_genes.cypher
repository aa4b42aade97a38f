// A term's genes, annotated directly or through the terms below it.
// `terms` are the terms that the gene itself has.
//   $term              The term's id.
//   $inherited = true  Also count the terms below it.
//   $taxon = null      The organism, as an NCBI id in quotes.
// :param {term: "GO:0006099", inherited: true, taxon: null}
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
  AND ($taxon IS NULL OR gene.taxon = $taxon)
WITH term, gene, below ORDER BY below.name
RETURN gene.symbol AS symbol, gene.id AS id, max(below = term) AS direct,
  collect(DISTINCT below.name) AS terms, gene.taxon AS taxon
ORDER BY taxon, symbol, id
