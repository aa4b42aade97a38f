// The modules of some runs.
UNWIND $runs AS id
RETURN COLLECT {
  MATCH (:Run {id: id})-[:FOUND]->(module:Module)
  RETURN [column IN $columns | module[column]] ORDER BY module.module
} AS rows
