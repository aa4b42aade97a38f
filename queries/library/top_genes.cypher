// The most up- or down-regulated genes in one contrast.
//   $experiment    The experiment's name.
//   $contrast      The contrast's name.
//   $down = false  Take the lowest values instead.
//   $limit = 20    The maximum number of genes.
// :param {experiment: "yeast_stress", contrast: "diauxic_shift_1230min", down: false, limit: 20}
MATCH (:Experiment {name: $experiment})-[:HAS_CONTRAST]->(contrast:Contrast {name: $contrast})
WITH DISTINCT contrast
WITH contrast.taxon AS taxon, contrast.values AS vector, contrast.effects AS effects,
  contrast.padj AS padj, CASE WHEN $down THEN -1 ELSE 1 END AS sign
CALL (taxon, vector, effects, sign) {
  MATCH (gene:Gene {taxon: taxon})
  WITH gene, sign * vector[gene.slot] AS change, sign * effects[gene.slot] AS effect
  WHERE change > 0 AND gene.retired IS NULL
  RETURN gene ORDER BY change DESC, effect DESC, gene.symbol LIMIT toInteger($limit)
}
RETURN gene.symbol AS symbol, gene.id AS id, vector[gene.slot] AS value,
  effects[gene.slot] AS effect, padj[gene.slot] AS padj, gene.name AS name
