"""Reading ontologies, annotations, gene names, gene sets and networks, and storing them."""
