// The revision at which each of these contrasts last got its values.
UNWIND $nodes AS node
MATCH (contrast:Contrast) WHERE elementId(contrast) = node AND contrast.retired IS NULL
RETURN collect(contrast.revision) AS revisions
