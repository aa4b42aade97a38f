// Record the format that the store has reached.
MATCH (store:AnnographStore)
SET store.format = $format
