// Make these runs the latest of their contrast, method and direction.
UNWIND $ids AS id
MATCH (run:Run {id: id})-[:ON]->(contrast:Contrast)
MATCH (other:Run)-[:ON]->(contrast)
WHERE other.method = run.method AND other.direction = run.direction
SET other.latest = (other = run)
