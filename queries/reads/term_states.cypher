// What the checksum of a term's links to its parents covers of that term.
MATCH (term:Term)
RETURN collect([term.id, term.namespace, term.obsolete, term.root]) AS terms
