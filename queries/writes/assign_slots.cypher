// Give each gene its slot. A row is a gene's id and the slot.
UNWIND $rows AS row
MATCH (gene:Gene {id: row[0]})
SET gene.slot = row[1]
