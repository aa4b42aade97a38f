// What two genes share, the most specific first.
// `size` counts the organism's genes that have the evidence, or a shared partner's partners.
//   $gene          An id or a symbol.
//   $other_gene    A second gene of the same organism.
//   $taxon = null  The organism, as an NCBI id in quotes.
// :param {gene: "CIT1", other_gene: "ACO1", taxon: null}
MATCH (gene:Gene)
WHERE (gene.id = $gene OR (gene.symbol = $gene AND gene.retired IS NULL))
  AND ($taxon IS NULL OR gene.taxon = $taxon)
WITH DISTINCT gene
MATCH (other:Gene)
WHERE (other.id = $other_gene OR (other.symbol = $other_gene AND other.retired IS NULL))
  AND other.taxon = gene.taxon
WITH DISTINCT gene, other
CALL (gene, other) {
  MATCH (gene)-[link:ANNOTATED_WITH|ACTS_ON|MEMBER_OF]->(evidence:Term|Substrate|GeneSet)
  WHERE coalesce(link.codes, []) <> ['ND']
    AND NOT coalesce(evidence.retired OR evidence.obsolete OR evidence.root, false)
  WITH DISTINCT gene, other, evidence,
    CASE type(link) WHEN 'ACTS_ON' THEN 'substrate' WHEN 'MEMBER_OF' THEN 'set' ELSE 'term' END
      AS kind
  WHERE EXISTS {
    (other)-[link:ANNOTATED_WITH|ACTS_ON|MEMBER_OF]->(evidence)
    WHERE coalesce(link.codes, []) <> ['ND']
  }
  RETURN kind, evidence.id AS id, coalesce(evidence.name, evidence.id) AS name, COUNT {
    MATCH (evidence)<-[link:ANNOTATED_WITH|ACTS_ON|MEMBER_OF]-(member:Gene)
    WHERE member.taxon = gene.taxon AND coalesce(link.codes, []) <> ['ND']
    RETURN DISTINCT member
  } AS size
  UNION ALL
  MATCH (gene)-[link:INTERACTS_WITH]-(other)
  RETURN 'interaction' AS kind, link.source AS id, coalesce(link.label, link.source) AS name,
    2 AS size
  UNION ALL
  MATCH (gene)-[:INTERACTS_WITH]-(partner:Gene)-[:INTERACTS_WITH]-(other)
  WHERE partner.retired IS NULL
  WITH DISTINCT partner
  RETURN 'partner' AS kind, partner.id AS id, partner.symbol AS name,
    COUNT { MATCH (partner)-[:INTERACTS_WITH]-(member:Gene) RETURN DISTINCT member } AS size
}
RETURN kind, id, name, size, gene.taxon AS taxon
ORDER BY taxon, size, kind, name
