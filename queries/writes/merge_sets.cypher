// Upsert one source's gene sets.
UNWIND $rows AS row
MERGE (node:GeneSet {id: row.id, source: $source})
SET node += row
