// The number of retired genes, terms, substrates, gene sets and sources.
MATCH (node:Gene|Term|Substrate|GeneSet|Source) WHERE node.retired
RETURN count(node) AS retired
