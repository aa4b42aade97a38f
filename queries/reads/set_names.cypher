// The ids and names of the substrates and gene sets that are not retired.
CALL () {
  MATCH (evidence:Substrate) RETURN evidence
  UNION ALL MATCH (evidence:GeneSet) RETURN evidence
}
WITH evidence WHERE evidence.retired IS NULL
RETURN collect(evidence.id) + collect(evidence.name) AS names
