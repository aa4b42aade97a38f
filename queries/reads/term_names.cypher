// Every term's ids and name. Terms in use come last, so that they have the say in a look-up.
MATCH (term:Term)
WITH term ORDER BY coalesce(term.retired OR term.obsolete, false) DESC
RETURN collect([term.id, coalesce(term.name, term.id), coalesce(term.altIds, [])]) AS terms
