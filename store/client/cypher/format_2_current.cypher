// Number each contrast's runs, and make the newest valid one on each evidence current. A run that a
// batch reused became the latest but kept its time, so `latest` sorts before the time.
MATCH (run:Run)-[:ON]->(contrast:Contrast)
WITH contrast, run ORDER BY run.latest, run.createdAt
WITH contrast, collect(run) AS runs
UNWIND range(1, size(runs)) AS sequence
WITH contrast, sequence, runs[sequence - 1] AS run
SET run.sequence = sequence
WITH contrast, sequence, run ORDER BY sequence DESC WHERE run.outdated IS NULL
WITH contrast, [run.method, run.direction, run.evidence, run.classic] AS kind,
  collect(run)[0] AS newest
SET newest.current = true
