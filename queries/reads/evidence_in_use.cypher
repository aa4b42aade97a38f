// Each pair of organism and evidence names that has a run that is not outdated.
MATCH (run:Run)-[:ON]->(contrast:Contrast) WHERE run.outdated IS NULL
RETURN DISTINCT contrast.taxon AS taxon, run.evidenceNames AS names
