// One gene's name, cross-references and aliases.
MATCH (gene:Gene {id: $gene})
RETURN gene.name AS name, coalesce(gene.xrefs, []) AS xrefs, coalesce(gene.aliases, []) AS aliases
