// One gene's value and rank in each contrast that measured it. Genes rank in the direction of
// their value. Equal values rank by fold change, and genes that still tie share the last rank.
MATCH (gene:Gene {id: $gene})
WITH DISTINCT gene.slot AS slot, gene.taxon AS taxon
MATCH (:Experiment)-[:HAS_CONTRAST]->(contrast:Contrast {taxon: taxon})
WITH slot, contrast, contrast.values AS vector
WITH slot, contrast, vector, vector[slot] AS value WHERE NOT isNaN(value)
WITH *, contrast.effects AS effects,
  CASE WHEN NOT contrast.signed THEN 'abs' WHEN value > 0 THEN 'up' WHEN value < 0 THEN 'down' END
    AS direction
WITH *, CASE direction
  WHEN 'up' THEN [other IN vector WHERE other >= value]
  WHEN 'down' THEN [other IN vector WHERE other <= value]
  WHEN 'abs' THEN [other IN vector WHERE abs(other) >= abs(value)]
END AS ahead
WITH *, CASE WHEN effects IS NOT NULL THEN
  CASE WHEN size([other IN ahead WHERE abs(other) = abs(value)]) > 1 THEN
    [i IN range(0, size(vector) - 1) WHERE vector[i] = value AND i <> slot | effects[i]]
  END
END AS tied_effects
RETURN contrast.experiment AS experiment, contrast.name AS contrast, contrast.position AS position,
  contrast.statistic AS statistic, value, effects[slot] AS effect, contrast.padj[slot] AS padj,
  direction, size(ahead) AS rank, contrast.measured AS measured, tied_effects
