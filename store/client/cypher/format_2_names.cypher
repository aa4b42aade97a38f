// The distinct parameters of all runs, and the names of the sources that those runs used.
RETURN COLLECT { MATCH (run:Run) RETURN DISTINCT run.parameters } AS parameters, COLLECT {
  MATCH (run:Run)
  UNWIND run.sources AS source
  RETURN DISTINCT left(source, size(source) - size(last(split(source, '@'))) - 1)
} AS sources
