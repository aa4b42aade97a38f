// Pass a run's `latest` and `current` to the newest other runs that qualify. A run whose sources
// have changed can be `latest`, but not `current`.
MATCH (run:Run {id: $id})-[:ON]->(contrast:Contrast)
WITH run, COLLECT {
  MATCH (other:Run)-[:ON]->(contrast)
  WHERE other <> run AND other.method = run.method AND other.direction = run.direction
    AND other.sequence IS NOT NULL AND coalesce(other.outdated, '') <> 'values'
  RETURN other ORDER BY other.sequence DESC
} AS earlier
WITH run, earlier, [
  other IN earlier
  WHERE other.outdated IS NULL AND other.evidence = run.evidence AND other.classic = run.classic
] AS alike
FOREACH (other IN CASE WHEN run.latest THEN earlier[..1] END | SET other.latest = true)
FOREACH (other IN CASE WHEN run.current THEN alike[..1] END | SET other.current = true)
