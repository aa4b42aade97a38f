// The selected contrasts without their vectors, in a row for each experiment. An item of $scope
// names experiments and, unless null, their contrasts. $where gives each metadata key's values.
UNWIND $scope AS item
UNWIND item[0] AS name
MATCH (experiment:Experiment {name: name})
WITH experiment, name, item[1] AS names,
  [key IN keys(experiment) WHERE key STARTS WITH 'meta_' | [key, experiment[key]]] AS meta
RETURN meta, COLLECT {
  MATCH (experiment)-[:HAS_CONTRAST]->(contrast)
  WHERE (names IS NULL OR contrast.name IN names) AND all(key IN keys($where)
    WHERE toStringList([] + coalesce(contrast[key], experiment[key])) IN $where[key])
  RETURN [
    elementId(contrast), name, contrast.name, contrast.taxon, contrast.statistic, contrast.signed,
    contrast.measured, contrast.hasEffects, contrast.revision, contrast.checksum,
    [key IN keys(contrast) WHERE key STARTS WITH 'meta_' | [key, contrast[key]]]
  ] ORDER BY contrast.position
} AS contrasts
