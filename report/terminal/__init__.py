"""Print results on a terminal."""
