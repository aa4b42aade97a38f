// Each organism and evidence that has a valid run.
MATCH (run:Run)-[:ON]->(contrast:Contrast) WHERE run.outdated IS NULL
RETURN DISTINCT contrast.taxon AS taxon, run.evidenceNames AS names
