// Upsert one source's gene sets, and return their element ids in the same order.
UNWIND $rows AS row
MERGE (node:GeneSet {id: row.id, source: $source})
SET node += row
RETURN collect(elementId(node)) AS nodes
