"""Reading experiments, mapping their rows to genes and storing them."""
