// The stored modules of one contrast.
//   $experiment  The experiment's name.
//   $contrast    The contrast's name.
//   $run = null  The id of one run to read instead of the current ones. It may be outdated.
// :param {experiment: "yeast_stress", contrast: "diauxic_shift_1230min", run: null}
MATCH (:Experiment {name: $experiment})-[:HAS_CONTRAST]->(contrast:Contrast {name: $contrast})
MATCH (contrast)<-[:ON]-(run:Run)-[:FOUND]->(module:Module)
WHERE run.id = $run OR (run.current AND $run IS NULL)
RETURN run.direction AS direction, module.module AS module, module.label AS label,
  module.size AS size, module.pAdjusted AS p_adjusted, module.genes AS genes,
  run.evidence AS evidence, run.classic AS classic
ORDER BY classic, evidence, direction DESC, module
