// Each term's ancestors in its own namespace, with the weight c^k at k levels above it. A term is
// its own ancestor. A path's length cannot be a parameter, so evidence.py replaces the bound.
UNWIND $terms AS node
MATCH (term) WHERE id(term) = node
WITH term
MATCH path = (term)-[:IS_A|PART_OF*0..1]->(ancestor)
WITH term, ancestor, min(length(path)) AS k
WHERE ancestor:Term AND coalesce(ancestor.namespace, '') = coalesce(term.namespace, '')
RETURN collect(id(term)) AS terms, collect(id(ancestor)) AS ancestors, collect($c ^ k) AS weights,
  collect(k) AS levels
