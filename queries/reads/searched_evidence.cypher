// The kind, id, name, source, description and former ids of every term, substrate and gene set.
CALL () {
  MATCH (node:Term) WHERE NOT coalesce(node.obsolete, false)
  RETURN node, 'term' AS kind, replace(coalesce(node.namespace, ''), '_', ' ') AS about
  UNION ALL
  MATCH (node:Substrate) RETURN node, 'substrate' AS kind, coalesce(node.formula, '') AS about
  UNION ALL
  MATCH (source:Source {collection: 'regulators'})
  WITH collect(source.name) AS regulons
  MATCH (node:GeneSet)
  RETURN node, CASE WHEN node.source IN regulons THEN 'regulator' ELSE 'set' END AS kind,
    'in ' + node.source AS about
}
WITH * WHERE node.retired IS NULL AND node.id IS NOT NULL
RETURN collect([
  kind, toString(node.id), toString(coalesce(node.name, node.id)),
  CASE WHEN node:GeneSet THEN coalesce(node.source, '') ELSE '' END, coalesce(about, ''),
  coalesce(node.altIds, [])
]) AS rows
