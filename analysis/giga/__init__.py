"""Graph-based iterative Group Analysis (Breitling, Amtmann and Herzyk 2004)."""

from annograph.analysis.giga.method import Giga

__all__ = ["Giga"]
