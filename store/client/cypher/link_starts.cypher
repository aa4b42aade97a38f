// The nodes from which the relationships of knowledge start.
RETURN COLLECT {
  MATCH (node:Gene) RETURN id(node) AS start UNION ALL MATCH (node:Term) RETURN id(node) AS start
} AS nodes
