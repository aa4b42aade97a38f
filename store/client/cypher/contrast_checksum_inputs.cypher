// What the checksums of some contrasts are made from, and what they were last time.
UNWIND $nodes AS node
MATCH (contrast) WHERE elementId(contrast) = node
RETURN node, contrast.experiment + '/' + contrast.name AS name, contrast.values AS values,
  contrast.effects AS effects, contrast.signed AS signed, contrast.checksum AS checksum
