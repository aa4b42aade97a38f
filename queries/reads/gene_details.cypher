// The properties of these genes that an analysis needs, as parallel lists.
UNWIND $nodes AS node
MATCH (gene) WHERE id(gene) = node
RETURN collect(elementId(gene)) AS element, collect(gene.id) AS id,
  collect(coalesce(gene.symbol, gene.id)) AS symbol, collect(coalesce(gene.xrefs[0], '')) AS xref
