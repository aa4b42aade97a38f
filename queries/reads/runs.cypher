// The runs of some contrasts, without their scores.
UNWIND $contrasts AS node
MATCH (contrast) WHERE elementId(contrast) = node
WITH contrast
MATCH (run:Run)-[:ON]->(contrast)
RETURN run.id AS id, contrast.experiment AS experiment, contrast.name AS contrast,
  run.direction AS direction, run.method AS method, run.latest AS latest, run.found AS found,
  run.parameters AS parameters, run.version AS version, run.sources AS sources,
  run.sourceKinds AS kinds, run.releases AS releases, toString(run.createdAt) AS created_at,
  run.current AS current, run.evidence AS evidence, run.evidenceNames AS evidence_names,
  run.classic AS classic, run.outdated AS outdated, run.sequence AS sequence,
  run.heldBack AS held_back, run.skippedSets AS skipped_sets
