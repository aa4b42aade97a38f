// One organism's genes without their lists of names, which take longest to read.
MATCH (gene:Gene {taxon: $taxon})
RETURN collect(gene.id) AS ids, collect(coalesce(gene.symbol, gene.id)) AS symbols,
  collect(coalesce(gene.checksum, -1)) AS checksums,
  collect(CASE WHEN gene.retired THEN gene.id END) AS retired,
  collect(CASE WHEN gene.slot IS NOT NULL THEN gene.id END) AS measured
