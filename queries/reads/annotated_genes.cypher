// The genes of one organism that have any evidence, other than from the sources $without.
MATCH (gene:Gene {taxon: $taxon})
WHERE EXISTS {
  (gene)-[link]-() WHERE type(link) IN $types AND NOT coalesce(link.source, '') IN $without
}
RETURN collect(gene.id) AS ids
