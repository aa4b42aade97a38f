// The checksum of every contrast that is not retired.
MATCH (:Experiment)-[:HAS_CONTRAST]->(contrast)
RETURN collect(contrast.checksum) AS checksums
