// Every term's ids and name. Retired and obsolete terms come first, so that the others overwrite
// them in a look-up table.
MATCH (term:Term)
WITH term ORDER BY coalesce(term.retired OR term.obsolete, false) DESC
RETURN collect([term.id, coalesce(term.name, term.id), coalesce(term.altIds, [])]) AS terms
