// Record that these contrasts have new values, which outdates all their runs.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
SET contrast.revision = $revision
WITH contrast
MATCH (run:Run)-[:ON]->(contrast)
SET run.latest = false, run.current = false, run.outdated = 'values'
