// The names and slots of the genes of one organism that some contrast has measured.
MATCH (gene:Gene {taxon: $taxon}) WHERE gene.slot IS NOT NULL AND gene.retired IS NULL
RETURN collect([
  gene.id, coalesce(gene.symbol, gene.id), coalesce(gene.name, ''), gene.slot,
  coalesce(gene.xrefs, []), coalesce(gene.aliases, [])
]) AS genes
