// Set the store's format number.
MATCH (store:AnnographStore)
SET store.format = $format
