// The stored modules of one contrast.
//   $experiment  The experiment's name.
//   $contrast    The contrast's name.
// :param {experiment: "yeast_stress", contrast: "diauxic_shift_1230min"}
MATCH (:Experiment {name: $experiment})-[:HAS_CONTRAST]->(contrast:Contrast {name: $contrast})
MATCH (contrast)<-[:ON]-(run:Run)-[:FOUND]->(module:Module)
WHERE run.latest
RETURN run.direction AS direction, module.module AS module, module.label AS label,
  module.size AS size, module.pAdjusted AS p_adjusted, module.genes AS genes
ORDER BY direction DESC, module
