// Upsert terms, and return their element ids in the same order.
UNWIND $rows AS row
MERGE (node:Term {id: row.id})
SET node += row
RETURN collect(elementId(node)) AS nodes
