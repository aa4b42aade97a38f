// Upsert terms.
UNWIND $rows AS row
MERGE (node:Term {id: row.id})
SET node += row
