// The id of every gene, whatever its organism.
MATCH (gene:Gene)
RETURN collect(gene.id) AS ids
