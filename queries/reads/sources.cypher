// Every source in use.
MATCH (source:Source) WHERE source.retired IS NULL
RETURN source {.*, loadedAt: toString(source.loadedAt)} AS source
ORDER BY source.name
