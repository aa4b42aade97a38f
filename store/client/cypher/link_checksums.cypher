// The checksums of the evidence, as they were last recorded.
// A user's query may just have deleted the store node.
OPTIONAL MATCH (store:AnnographStore)
RETURN coalesce(store.checksums, '[]') AS checksums
