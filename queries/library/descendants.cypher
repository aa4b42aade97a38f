// A term's descendants, each with the weight c^k.
// k is the fewest is_a or part_of levels between them; the term itself has k = 0. As in the
// analyses, only terms of its own namespace count.
//   $term     The term's id.
//   $c = 0.2  The factor by which the weight decays per level. From 0 to 1.
// :param {term: "GO:0045333", c: 0.2}
MATCH path = (term:Term {id: $term})<-[:IS_A|PART_OF*0..]-(descendant:Term)
WITH term, descendant, min(length(path)) AS k
WHERE descendant.retired IS NULL
  AND coalesce(descendant.namespace, '') = coalesce(term.namespace, '')
RETURN descendant.id AS id, descendant.name AS name, k, $c ^ k AS weight
ORDER BY k, id
