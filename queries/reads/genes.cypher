// The names and slots of one organism's genes.
MATCH (gene:Gene {taxon: $taxon})
RETURN collect([
  gene.id, coalesce(gene.symbol, gene.id), coalesce(gene.name, ''), coalesce(gene.xrefs, []),
  coalesce(gene.aliases, []), coalesce(gene.slot, -1), coalesce(gene.retired, false),
  gene.checksum, coalesce(gene.otherSymbols, [])
]) AS genes
