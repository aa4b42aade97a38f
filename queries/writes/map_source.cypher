// Store a source's organism, and its map from record to gene id.
MATCH (source:Source {name: $name})-[:READ_AS]->(original:Original)
SET source.taxon = $taxon, original.places = $places
