// One organism's gene sets as two lists of node ids: those of one source, or else all.
MATCH (gene:Gene {taxon: $taxon})-[link:MEMBER_OF]->(set:GeneSet)
WHERE $source IS NULL OR link.source = $source
RETURN collect(id(gene)) AS genes, collect(id(set)) AS nodes
