// The genes that have a slot, as parallel lists.
MATCH (gene:Gene) WHERE gene.slot IS NOT NULL AND gene.id IS NOT NULL
RETURN collect(gene.id) AS id, collect(gene.slot) AS slot
