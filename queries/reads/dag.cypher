// The ontology's edges between some terms and all their ancestors.
MATCH (term:Term) WHERE term.id IN $terms
MATCH (term)-[:IS_A|PART_OF*0..]->(child:Term)
WITH DISTINCT child
MATCH (child)-[link:IS_A|PART_OF]->(parent:Term)
WHERE parent.namespace = child.namespace
RETURN DISTINCT child.id AS child, child.name AS child_name, parent.id AS parent,
  parent.name AS parent_name, toLower(type(link)) AS relation
ORDER BY child, parent
