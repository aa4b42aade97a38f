// The values of one metadata key among the contrasts that `contrasts` selects. Each comes with the
// list of texts that selects it in $where.
UNWIND $scope AS item
UNWIND item[0] AS name
MATCH (experiment:Experiment {name: name})-[:HAS_CONTRAST]->(contrast)
WHERE (item[1] IS NULL OR contrast.name IN item[1]) AND all(key IN keys($where)
  WHERE toStringList([] + coalesce(contrast[key], experiment[key])) IN $where[key])
WITH coalesce(contrast[$key], experiment[$key]) AS value WHERE value IS NOT NULL
RETURN collect(DISTINCT [value, toStringList([] + value)]) AS values
