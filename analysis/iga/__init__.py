"""Iterative Group Analysis (Breitling, Amtmann and Herzyk 2004)."""
