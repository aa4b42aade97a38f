"""KSD and PageRank: genes and terms ranked by their place in the gene-function bigraph."""
