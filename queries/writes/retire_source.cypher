// Take a source out of use.
MATCH (source:Source {name: $name})-[link:READ_AS]->(original:Original)
SET source.retired = true
DELETE link, original
