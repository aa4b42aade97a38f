"""Users' files into the graph: one reader a format, gene names, downloads and loading."""
