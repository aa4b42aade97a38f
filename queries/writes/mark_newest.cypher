// Make these runs the latest of their contrast, method and direction, and the current ones on their
// evidence. A reused run is valid for the sources that are loaded now, so it records those.
UNWIND $ids AS id
MATCH (run:Run {id: id})-[:ON]->(contrast:Contrast)
CALL (contrast) {
  MATCH (other:Run)-[:ON]->(contrast)
  RETURN coalesce(max(other.sequence), 0) AS last
}
SET run += $sources, run.sequence = last + 1, run.outdated = null
WITH run, contrast
MATCH (other:Run)-[:ON]->(contrast)
WHERE other.method = run.method AND other.direction = run.direction
SET other.latest = (other = run)
WITH run, other WHERE other.evidence = run.evidence AND other.classic = run.classic
SET other.current = (other = run)
