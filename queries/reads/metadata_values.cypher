// The values of one metadata key among the contrasts that `contrasts` selects.
UNWIND $scope AS item
UNWIND item[0] AS name
MATCH (experiment:Experiment {name: name})-[:HAS_CONTRAST]->(contrast)
WHERE (item[1] IS NULL OR contrast.name IN item[1]) AND all(key IN keys($where)
  WHERE CASE coalesce(contrast[key], experiment[key])
      WHEN true THEN 'True' WHEN false THEN 'False' ELSE toStringOrNull(coalesce(contrast[key], experiment[key])) END IN $where[key])
RETURN collect(DISTINCT CASE coalesce(contrast[$key], experiment[$key])
      WHEN true THEN 'True' WHEN false THEN 'False' ELSE toStringOrNull(coalesce(contrast[$key], experiment[$key])) END) AS values
