// The names and slots of one organism's genes: all, or those with the given ids.
MATCH (gene:Gene {taxon: $taxon}) WHERE $ids IS NULL OR gene.id IN $ids
RETURN collect([
  gene.id, coalesce(gene.symbol, gene.id), coalesce(gene.name, ''), coalesce(gene.xrefs, []),
  coalesce(gene.aliases, []), coalesce(gene.slot, -1), coalesce(gene.retired, false),
  gene.checksum, coalesce(gene.otherSymbols, [])
]) AS genes
