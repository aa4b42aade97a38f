// The scored genes and evidence of some runs.
UNWIND $runs AS id
RETURN COLLECT {
  MATCH (:Run {id: id})-[scored:SCORED]->()
  RETURN [column IN $columns | scored[column]] ORDER BY scored.kind, scored.rank, scored.name
} AS rows
