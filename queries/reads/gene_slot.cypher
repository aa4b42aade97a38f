// One gene's symbol, and its slot or -1.
MATCH (gene:Gene {id: $gene})
RETURN gene.symbol AS symbol, coalesce(gene.slot, -1) AS slot
