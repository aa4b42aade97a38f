// The ids of the retired nodes of knowledge, and those organisms of $taxa or of retired genes that
// have a contrast.
WITH COLLECT { MATCH (gene:Gene) WHERE gene.retired RETURN gene } AS genes
RETURN [gene IN genes | gene.id] AS genes,
  COLLECT { MATCH (node:Term) WHERE node.retired RETURN node.id } AS terms,
  COLLECT { MATCH (node:Substrate) WHERE node.retired RETURN node.id } AS substrates,
  COLLECT { MATCH (node:GeneSet) WHERE node.retired RETURN node.id } AS sets,
  COLLECT { MATCH (node:Source) WHERE node.retired RETURN node.name } AS sources,
  COLLECT {
    UNWIND $taxa + [gene IN genes | gene.taxon] AS taxon
    WITH DISTINCT taxon WHERE EXISTS { (:Contrast {taxon: taxon}) }
    RETURN taxon
  } AS measured
