// The revision at which each of these contrasts' values last changed.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
WITH contrast WHERE contrast:Contrast AND contrast.retired IS NULL
RETURN collect(contrast.revision) AS revisions
