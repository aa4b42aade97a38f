// Every source that is not retired.
MATCH (source:Source) WHERE source.retired IS NULL
RETURN source {.*, loadedAt: toString(source.loadedAt)} AS source
ORDER BY source.name
