// The properties that some contrasts' checksums cover, and their stored checksums.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
RETURN node, contrast.experiment + '/' + contrast.name AS name, contrast.values AS values,
  contrast.effects AS effects, contrast.padj AS padj, contrast.signed AS signed,
  contrast.checksum AS checksum
