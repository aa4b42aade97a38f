// The values of one property on the nodes with one label, none of which is annograph's own.
MATCH (node) WHERE $label IN labels(node) AND node[$property] IS NOT NULL
  AND NOT node:Gene|Term|Substrate|GeneSet|Source|Experiment|Contrast|Run|Module|Original
  AND NOT node:AnnographStore|AnnographJournal|AnnographStaged
RETURN collect([elementId(node), toStringList([] + node[$property])]) AS values
