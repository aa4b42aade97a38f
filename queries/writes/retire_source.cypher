// Soft-delete a source, and delete its original tables.
MATCH (source:Source {name: $name})-[link:READ_AS]->(original:Original)
SET source.retired = true
DELETE link, original
