// Every contrast that is not retired, in its experiment's order, without its vectors.
MATCH (experiment:Experiment)-[:HAS_CONTRAST]->(contrast:Contrast)
RETURN elementId(contrast) AS node, experiment.name AS experiment, contrast.name AS name,
  contrast.taxon AS taxon, contrast.statistic AS statistic, contrast.signed AS signed,
  contrast.measured AS measured, contrast.hasEffects AS has_effects, contrast.revision AS revision,
  contrast.checksum AS checksum,
  [key IN keys(experiment) WHERE key STARTS WITH 'meta_' | [key, experiment[key]]]
    + [key IN keys(contrast) WHERE key STARTS WITH 'meta_' | [key, contrast[key]]] AS meta
ORDER BY experiment.name, contrast.position
