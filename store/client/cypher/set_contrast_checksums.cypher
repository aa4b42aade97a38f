// Store some contrasts' new checksums, and the properties that are derived from their vectors.
UNWIND $rows AS row
MATCH (contrast) WHERE elementId(contrast) = row.node
SET contrast.checksum = row.checksum, contrast.measured = coalesce(row.measured, 0),
  contrast.hasEffects = contrast.effects IS NOT NULL
