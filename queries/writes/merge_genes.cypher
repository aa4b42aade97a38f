// Upsert genes.
UNWIND $rows AS row
MERGE (node:Gene {id: row.id})
SET node += row
