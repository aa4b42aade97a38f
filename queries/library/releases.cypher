// The releases of the sources that each result of an experiment used.
// `loaded` says whether the graph still holds the same file.
//   $experiment       The experiment's name.
//   $contrast = null  Only this contrast.
//   $latest = true    Leave out the runs that are neither latest nor current.
// :param {experiment: "yeast_stress", contrast: null, latest: true}
MATCH (:Experiment {name: $experiment})-[:HAS_CONTRAST|HAD_CONTRAST]->(contrast:Contrast)
WHERE $contrast IS NULL OR contrast.name = $contrast
MATCH (contrast)<-[:ON]-(run:Run)
WHERE run.latest OR run.current OR NOT $latest
UNWIND range(0, size(run.sources) - 1) AS i
WITH contrast, run, run.releases[i] AS release, last(split(run.sources[i], '@')) AS sha256,
  run.sources[i] AS both
RETURN contrast.name AS contrast, run.method AS method, run.direction AS direction,
  left(both, size(both) - size(sha256) - 1) AS source, release,
  EXISTS { (now:Source) WHERE now.sha256 = sha256 AND now.retired IS NULL } AS loaded,
  run.latest AS latest, run.id AS run, sha256, run.current AS current,
  run.evidence AS evidence, run.classic AS classic
ORDER BY contrast, method, direction DESC, latest DESC, run, source
