// What decides whether a change of genes affects each experiment of an organism.
MATCH (experiment:Experiment {taxon: $taxon}) WHERE experiment.retired IS NULL
WITH experiment ORDER BY experiment.name
RETURN collect([
  experiment.name, coalesce(experiment.namesChecksum, experiment.sha256), experiment.collapse,
  experiment.genome, experiment.genomeChecksum
]) AS experiments
