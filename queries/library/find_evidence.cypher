// The terms, substrates and gene sets whose name contains some text.
//   $text  Part of a name, in any letter case.
// :param {text: "trehalose"}
CALL () {
  MATCH (evidence:Term) RETURN evidence, 'term' AS kind
  UNION ALL MATCH (evidence:Substrate) RETURN evidence, 'substrate' AS kind
  UNION ALL MATCH (evidence:GeneSet) RETURN evidence, 'set' AS kind
}
WITH evidence, kind
WHERE toLower(evidence.name) CONTAINS toLower($text)
  AND NOT coalesce(evidence.retired OR evidence.obsolete, false)
RETURN kind, evidence.id AS id, evidence.name AS name, evidence.namespace AS namespace
ORDER BY size(name), name, id
