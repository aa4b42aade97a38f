// The id of every run in use.
MATCH (run:Run) WHERE run.retired IS NULL
RETURN collect(run.id) AS ids
