// Record a source's organism, and the gene that each of its records is on.
MATCH (source:Source {name: $name})-[:READ_AS]->(original:Original)
SET source.taxon = $taxon, original.places = $places
