// Create one source's relationships of one type. $starts and $ends hold each one's index into the
// nodes of the four lists of ids, and $picks its index into $properties.
CALL () { UNWIND $genes AS id MERGE (node:Gene {id: id}) RETURN collect(node) AS genes }
CALL () { UNWIND $terms AS id MERGE (node:Term {id: id}) RETURN collect(node) AS terms }
CALL () {
  UNWIND $substrates AS id MERGE (node:Substrate {id: id}) RETURN collect(node) AS substrates
}
CALL () {
  UNWIND $sets AS id MERGE (node:GeneSet {id: id, source: $source}) RETURN collect(node) AS sets
}
WITH genes + terms + substrates + sets AS nodes
UNWIND range(0, size($starts) - 1) AS i
WITH nodes[$starts[i]] AS start, nodes[$ends[i]] AS end, $properties[$picks[i]] AS own
CREATE (start)-[:$($type) {
  source: $source, codes: own.codes, weight: own.weight, score: own.score, label: own.label
}]->(end)
