// A gene's terms, substrates, gene sets and partners.
//   $gene          An id or a symbol.
//   $taxon = null  The organism, as an NCBI id in quotes.
// :param {gene: "HSP12", taxon: null}
MATCH (gene:Gene)
WHERE (gene.id = $gene OR (gene.symbol = $gene AND gene.retired IS NULL))
  AND ($taxon IS NULL OR gene.taxon = $taxon)
WITH DISTINCT gene
CALL (gene) {
  MATCH (gene)-[link:ANNOTATED_WITH|ACTS_ON|MEMBER_OF]->(evidence:Term|Substrate|GeneSet)
  WHERE coalesce(link.codes, []) <> ['ND']
    AND NOT coalesce(evidence.retired OR evidence.obsolete OR evidence.root, false)
  RETURN link, evidence, coalesce(evidence.name, evidence.id) AS name,
    CASE type(link) WHEN 'ACTS_ON' THEN 'substrate' WHEN 'MEMBER_OF' THEN 'set' ELSE 'term' END
      AS kind
  UNION ALL
  MATCH (gene)-[link:INTERACTS_WITH]-(evidence:Gene)
  WHERE evidence.taxon = gene.taxon AND evidence.retired IS NULL
  RETURN link, evidence, evidence.symbol AS name, 'partner' AS kind
}
RETURN kind, evidence.id AS id, name, link.codes AS codes, evidence.namespace AS namespace,
  link.source AS source, gene.taxon AS taxon
ORDER BY taxon, kind DESC, namespace, name, source
