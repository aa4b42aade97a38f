// The database ids of the given genes.
UNWIND $genes AS id
MATCH (gene:Gene {id: id})
RETURN collect(id(gene)) AS nodes
