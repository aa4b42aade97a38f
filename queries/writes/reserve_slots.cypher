// Take the next $count free slots, and return the first. A slot is never reused.
MATCH (store:AnnographStore)
WITH store, store.nextSlot AS first
SET store.nextSlot = first + $count, store.slotStamp = randomUUID()
RETURN first
