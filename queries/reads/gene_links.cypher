// The database ids of one source's relationships from the given genes.
UNWIND $genes AS id
MATCH (:Gene {id: id})-[link]->(end)
WHERE type(link) IN $types AND link.source = $source
  AND (end:Term OR end:Substrate OR end:GeneSet OR end:Gene)
RETURN collect(id(link)) AS links
