// The internal ids of all genes and terms, where every relationship from a source starts.
RETURN COLLECT {
  MATCH (node:Gene) RETURN id(node) AS start UNION ALL MATCH (node:Term) RETURN id(node) AS start
} AS nodes
