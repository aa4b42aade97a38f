// The modules that recur in several contrasts, by their label.
// Those in most experiments come first, since the contrasts of one experiment are not independent.
// `genes` are those in at least half of these modules, the most frequent first.
// Runs on different evidence are counted separately.
//   $min_contrasts = 2    The minimum number of contrasts.
//   $min_experiments = 1  The minimum number of experiments.
//   $limit = 50           The maximum number of rows.
//   $experiment = null    Only this experiment.
//   $taxon = null         The organism, as an NCBI id in quotes.
// :param {min_contrasts: 2, min_experiments: 1, limit: 50, experiment: null, taxon: null}
MATCH (module:Module)<-[:FOUND]-(run:Run)-[:ON]->(contrast:Contrast)
WHERE run.current AND ($taxon IS NULL OR contrast.taxon = $taxon)
  AND ($experiment IS NULL OR contrast.experiment = $experiment)
WITH contrast.taxon AS taxon, run.direction AS direction, module.label AS label,
  run.evidence AS evidence, run.classic AS classic,
  collect(module) AS modules, count(DISTINCT contrast) AS contrasts,
  count(DISTINCT contrast.experiment) AS experiments
WHERE contrasts >= $min_contrasts AND experiments >= $min_experiments
WITH * ORDER BY classic, experiments DESC, contrasts DESC, label, direction DESC, taxon, evidence
LIMIT toInteger($limit)
RETURN label, direction, contrasts, experiments, COLLECT {
  UNWIND modules AS module
  UNWIND module.genes AS symbol
  WITH symbol, size(modules) AS total, count(*) AS times WHERE 2 * times >= total
  RETURN symbol ORDER BY times DESC, symbol
} AS genes, taxon, evidence, classic
