// Those of these nodes that are terms fit to be evidence: neither a root nor obsolete.
UNWIND $nodes AS node
MATCH (term) WHERE id(term) = node
  AND term:Term AND NOT coalesce(term.root, false) AND NOT coalesce(term.obsolete, false)
  AND left(term.id, size($prefix)) = $prefix AND ($namespace IS NULL OR term.namespace = $namespace)
RETURN collect(node) AS nodes
