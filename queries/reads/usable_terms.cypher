// The terms among these nodes that can be evidence: neither a root nor obsolete, and with the given
// id prefix and namespace.
UNWIND $nodes AS node
MATCH (term) WHERE id(term) = node
  AND term:Term AND NOT coalesce(term.root, false) AND NOT coalesce(term.obsolete, false)
  AND left(term.id, size($prefix)) = $prefix AND ($namespace IS NULL OR term.namespace = $namespace)
RETURN collect(node) AS nodes
