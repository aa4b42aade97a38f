// Assign the next free slot to each of these genes. A slot is never reused.
MATCH (store:AnnographStore)
WITH store, store.nextSlot AS first
SET store.nextSlot = first + size($genes), store.slotStamp = randomUUID()
WITH first
CALL (first) {
  UNWIND range(0, size($genes) - 1) AS i
  MATCH (gene:Gene {id: $genes[i]})
  SET gene.slot = first + i
}
RETURN first
