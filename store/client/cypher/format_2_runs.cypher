// Give each run its evidence, and say whether its values or sources have changed since.
// Format 1 did not record that, so it is worked out from the times of loads and additions.
WITH COLLECT { MATCH (source:Source) WHERE source.retired IS NULL RETURN source } AS sources,
  COLLECT {
    MATCH (node:Source) RETURN node.loadedAt AS time
    UNION MATCH (node:Experiment) RETURN node.addedAt AS time
  } AS writes
WITH sources, writes, [source IN sources | source.name + '@' + source.sha256] AS loaded
MATCH (run:Run)
OPTIONAL MATCH (run)-[:ON]->(contrast:Contrast)
OPTIONAL MATCH (experiment:Experiment)-[:HAS_CONTRAST]->(contrast)
WITH run, contrast, experiment, writes, $described[run.parameters] AS described,
  [source IN sources WHERE source.taxon = contrast.taxon AND source.loadedAt > run.createdAt]
    AS later,
  [i IN range(0, size(run.sources) - 1) WHERE NOT run.sources[i] IN loaded | run.sourceKinds[i]]
    AS lost,
  [source IN sources WHERE source.kind = 'ontology' AND source.loadedAt > run.createdAt
    | source.ontology] AS laterOntologies,
  [source IN sources WHERE source.taxon = contrast.taxon AND source.kind = 'annotations']
    AS annotations
WITH *, any(name IN described.names WHERE name IN ['go', 'go:bp', 'go:mf', 'go:cc']) AS go
WITH run, described,
  experiment IS NOT NULL AND (
    // New values cleared `latest`.
    run.latest
    // Each write incremented the revision, so the values are older than the run.
    OR contrast.revision <= size([time IN writes WHERE time < run.createdAt])
    // Nothing that can change the values has happened since the run.
    OR (
      experiment.addedAt < run.createdAt AND NOT 'names' IN lost
      AND all(source IN later WHERE source.kind IN ['sets', 'network'] AND NOT experiment.genome)
    )
  ) AS sameValues,
  all(kind IN lost WHERE kind = 'names') AND none(
    source IN later + [source IN annotations WHERE source.ontology IN laterOntologies]
    WHERE source.kind <> 'names' AND (
      'all' IN described.names OR source.name IN described.names
      OR (source.kind = 'substrates' AND 'substrates' IN described.names)
      OR (source.kind = 'annotations' AND go AND coalesce(source.ontology, 'GO') = 'GO')
    )
  ) AS sameSources
SET run.evidence = described.evidence, run.evidenceNames = described.names,
  run.classic = described.classic, run.current = false,
  run.outdated = CASE WHEN NOT sameValues THEN 'values' WHEN NOT sameSources THEN 'sources' END
