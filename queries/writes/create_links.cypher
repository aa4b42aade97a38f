// Create relationships of one type. $starts, $ends and $picks hold each one's index into
// $startNodes, $endNodes and $properties.
WITH COLLECT {
  UNWIND $startNodes AS id MATCH (node) WHERE elementId(node) = id RETURN node
} AS starts, COLLECT {
  UNWIND $endNodes AS id OPTIONAL MATCH (node) WHERE elementId(node) = id RETURN node
} AS ends
UNWIND range(0, size($starts) - 1) AS i
WITH starts[$starts[i]] AS start, ends[$ends[i]] AS end, $properties[$picks[i]] AS own
WHERE end IS NOT NULL
CREATE (start)-[link:$($type)]->(end)
SET link = own
