// The genes of one organism that have any evidence.
MATCH (gene:Gene {taxon: $taxon})
WHERE EXISTS { (gene)-[:ANNOTATED_WITH|ACTS_ON|MEMBER_OF|INTERACTS_WITH]-() }
RETURN collect(gene.id) AS ids
