// The id of every run that is not retired.
MATCH (run:Run) WHERE run.retired IS NULL
RETURN collect(run.id) AS ids
