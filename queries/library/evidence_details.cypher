// What a term, a substrate or a gene set is.
// `regulator` is the gene that controls a regulon.
//   $id             Its id.
//   $source = null  The source of a gene set, where several have that id.
// :param {id: "GO:0006099", source: null}
CALL () {
  MATCH (evidence:Term {id: $id}) RETURN evidence, 'term' AS kind
  UNION ALL MATCH (evidence:Substrate {id: $id}) RETURN evidence, 'substrate' AS kind
  UNION ALL MATCH (evidence:GeneSet {id: $id}) RETURN evidence, 'set' AS kind
}
WITH evidence, kind, CASE kind WHEN 'set' THEN evidence.source END AS source
WHERE evidence.retired IS NULL AND ($source IS NULL OR source IS NULL OR source = $source)
RETURN kind, evidence.id AS id, coalesce(evidence.name, evidence.id) AS name, source,
  evidence.namespace AS namespace,
  coalesce(evidence.definition, evidence.description, evidence.formula) AS description,
  COLLECT { MATCH (gene:Gene)-[:CONTROLS]->(evidence) RETURN gene.id }[0] AS regulator
ORDER BY kind DESC, source
