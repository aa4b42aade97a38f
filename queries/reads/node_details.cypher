// The properties of these terms, substrates and gene sets that an analysis needs.
UNWIND $nodes AS node
MATCH (evidence) WHERE id(evidence) = node
RETURN collect(elementId(evidence)) AS element, collect(coalesce(evidence.id, '')) AS id,
  collect(coalesce(evidence.name, evidence.id, '')) AS name,
  collect(coalesce(evidence.source, '')) AS source,
  collect(CASE
    WHEN evidence:Substrate THEN 'substrate'
    WHEN NOT evidence:Term THEN 'set'
    WHEN (evidence)-[:REGULATES]->() THEN 'regulation'
    ELSE 'term'
  END) AS kind
