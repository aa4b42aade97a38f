// The database ids of one ontology's relationships between terms.
MATCH (:Term)-[link:IS_A|PART_OF|REGULATES]->(:Term)
WHERE link.source = $source
RETURN collect(id(link)) AS links
