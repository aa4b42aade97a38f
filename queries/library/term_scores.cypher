// The contrasts in which iGA, activity, KSD or PageRank has a stored score for a term.
// iGA and activity keep their significant terms, and the others their top 100. iGA's score is
// -log10 p.
//   $term               The term's id.
//   $experiment = null  Only this experiment.
//   $taxon = null       The organism, as an NCBI id in quotes.
// :param {term: "GO:0006099", experiment: null, taxon: null}
MATCH (term:Term {id: $term})
WITH DISTINCT term
MATCH (term)<-[scored:SCORED]-(run:Run)-[:ON]->(contrast:Contrast)
WHERE run.current AND ($taxon IS NULL OR contrast.taxon = $taxon)
  AND ($experiment IS NULL OR contrast.experiment = $experiment)
RETURN contrast.experiment AS experiment, contrast.name AS contrast, run.direction AS direction,
  run.method AS method, scored.rank AS rank, scored.score AS score, scored.qValue AS q_value,
  contrast.taxon AS taxon, run.evidence AS evidence, run.classic AS classic, scored.z AS z
ORDER BY taxon, method, rank, experiment, contrast, direction DESC, classic, evidence
