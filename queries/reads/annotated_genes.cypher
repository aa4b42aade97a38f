// The genes of one organism that have any evidence.
MATCH (gene:Gene {taxon: $taxon})
WHERE EXISTS { (gene)-[link]-() WHERE type(link) IN $types }
RETURN collect(gene.id) AS ids
