// One organism's annotations as two lists of node ids: those of one source, or else all.
// An annotation counts while it has an evidence code that is not excluded.
MATCH (gene:Gene {taxon: $taxon})-[link:ANNOTATED_WITH]->(term)
WHERE ($source IS NULL OR link.source = $source)
  AND coalesce(any(code IN link.codes WHERE NOT code IN $excluded), true)
RETURN collect(id(gene)) AS genes, collect(id(term)) AS nodes
