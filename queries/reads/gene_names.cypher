// All that one gene is called.
MATCH (gene:Gene {id: $gene})
RETURN gene.name AS name, coalesce(gene.xrefs, []) AS xrefs, coalesce(gene.aliases, []) AS aliases
