// A term's ancestors, each with the weight c^k.
// k is the fewest is_a or part_of levels between them; the term itself has k = 0. As in the
// analyses, only terms of its own namespace count.
//   $term     The term's id.
//   $c = 0.2  The factor by which the weight decays per level. From 0 to 1.
// :param {term: "GO:0006099", c: 0.2}
MATCH path = (term:Term {id: $term})-[:IS_A|PART_OF*0..]->(ancestor:Term)
WITH term, ancestor, min(length(path)) AS k
WHERE ancestor.retired IS NULL
  AND coalesce(ancestor.namespace, '') = coalesce(term.namespace, '')
RETURN ancestor.id AS id, ancestor.name AS name, k, $c ^ k AS weight
ORDER BY k, id
