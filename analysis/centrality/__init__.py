"""KSD and PageRank, which rank genes and terms by centrality in the gene-function bigraph."""
