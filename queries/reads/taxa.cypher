// The organisms that have genes.
MATCH (gene:Gene) WHERE gene.taxon IS NOT NULL
RETURN DISTINCT gene.taxon AS taxon ORDER BY taxon
