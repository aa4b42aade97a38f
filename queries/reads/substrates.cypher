// One organism's substrates as two lists of node ids: those of one source, or else all.
MATCH (gene:Gene {taxon: $taxon})-[link:ACTS_ON]->(substrate:Substrate)
WHERE $source IS NULL OR link.source = $source
RETURN collect(id(gene)) AS genes, collect(id(substrate)) AS nodes
