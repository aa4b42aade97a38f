// Record the checksums of the evidence.
MATCH (store:AnnographStore)
SET store.checksums = $checksums
