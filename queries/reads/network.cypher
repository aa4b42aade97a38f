// One organism's interactions as two lists of node ids: those of one source, or else all.
MATCH (gene:Gene {taxon: $taxon})-[link:INTERACTS_WITH]->(partner:Gene)
WHERE $source IS NULL OR link.source = $source
RETURN collect(id(gene)) AS genes, collect(id(partner)) AS nodes,
  collect(CASE WHEN $labelled THEN coalesce(link.label, '') END) AS labels
