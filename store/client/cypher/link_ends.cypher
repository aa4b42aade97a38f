// The `id` of each of these nodes that is annograph's own, and for a term the prefix of that id.
UNWIND $nodes AS node
MATCH (end) WHERE id(end) = node
WITH node, end, coalesce(toStringOrNull(end.id), '') AS name WHERE end:Gene|Term|Substrate|GeneSet
RETURN collect(node) AS node, collect(name) AS id,
  collect(CASE WHEN end:Term THEN split(name, ':')[0] + ':' ELSE '' END) AS prefix
