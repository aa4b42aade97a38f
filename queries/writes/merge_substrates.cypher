// Upsert substrates.
UNWIND $rows AS row
MERGE (node:Substrate {id: row.id})
SET node += row
