// Delete one source's relationships from the given genes.
UNWIND $genes AS id
MATCH (:Gene {id: id})-[link:ANNOTATED_WITH|NOT_ANNOTATED_WITH|ACTS_ON|MEMBER_OF|INTERACTS_WITH]->(end)
WHERE link.source = $source AND (end:Term OR end:Substrate OR end:GeneSet OR end:Gene)
DELETE link
