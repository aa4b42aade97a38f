// Create relationships of one type. $starts, $ends and $picks hold each one's index into
// $startNodes, $endNodes and $properties.
UNWIND range(0, size($starts) - 1) AS i
MATCH (start) WHERE elementId(start) = $startNodes[$starts[i]]
MATCH (end) WHERE elementId(end) = $endNodes[$ends[i]]
CREATE (start)-[link:$($type)]->(end)
SET link = $properties[$picks[i]]
