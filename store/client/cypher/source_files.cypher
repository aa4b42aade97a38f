// The checksum of each source's file.
MATCH (source:Source) WHERE source.retired IS NULL
RETURN collect([source.name, source.sha256]) AS files
