// Which of these keys are metadata, and whether of experiments, of contrasts or of both.
CALL db.propertyKeys() YIELD propertyKey
UNWIND [key IN $keys WHERE 'meta_' + key = propertyKey] AS key
WITH key, 'meta_' + key AS property
WHERE NOT EXISTS { MATCH (own:Experiment|Contrast) WHERE own[key] IS NOT NULL }
RETURN key,
  EXISTS { MATCH (experiment:Experiment) WHERE experiment[property] IS NOT NULL } AS Experiment,
  EXISTS { MATCH (contrast:Contrast) WHERE contrast[property] IS NOT NULL } AS Contrast
