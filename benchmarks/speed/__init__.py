"""Time and memory, as ratios to blitzgsea in the same run: `python -m benchmarks.speed`."""
