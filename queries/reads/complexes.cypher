// The kinds of protein-containing complex in GO, and one organism's genes that are in any.
OPTIONAL MATCH (:Term {id: 'GO:0032991'})<-[:IS_A*]-(term)
WITH collect(DISTINCT term) AS terms
RETURN [term IN terms | id(term)] AS terms, COLLECT {
  UNWIND terms AS term
  MATCH (term)<-[:ANNOTATED_WITH]-(gene)
  WHERE gene.taxon = $taxon
  RETURN DISTINCT id(gene)
} AS subunits
