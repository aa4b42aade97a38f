// The nearest common ancestors of two terms, with the weight c^k.
// k is the larger of the two terms' levels below the ancestor, as in KSD.
//   $term        The term's id.
//   $other_term  A second term's id.
//   $c = 0.2     The factor by which the weight decays per level. From 0 to 1.
// :param {term: "GO:0006099", other_term: "GO:0006119", c: 0.2}
MATCH path = (term:Term {id: $term})-[:IS_A|PART_OF*0..]->(ancestor:Term)
WITH term, ancestor, min(length(path)) AS levels
WHERE ancestor.retired IS NULL AND coalesce(ancestor.namespace, '') = coalesce(term.namespace, '')
WITH collect(ancestor) AS ancestors, collect(levels) AS distances
MATCH path = (other:Term {id: $other_term})-[:IS_A|PART_OF*0..]->(ancestor:Term)
WITH ancestors, distances, other, ancestor, min(length(path)) AS other_levels
WHERE coalesce(ancestor.namespace, '') = coalesce(other.namespace, '')
UNWIND [i IN range(0, size(ancestors) - 1) WHERE ancestors[i] = ancestor | distances[i]] AS levels
WITH ancestor, levels, other_levels,
  CASE WHEN levels > other_levels THEN levels ELSE other_levels END AS k
WITH k, collect({term: ancestor, levels: levels, other_levels: other_levels}) AS rows
ORDER BY k LIMIT 1
UNWIND rows AS row
RETURN row.term.id AS id, row.term.name AS name, k, $c ^ k AS weight, row.levels AS levels,
  row.other_levels AS other_levels
ORDER BY levels + other_levels, id
