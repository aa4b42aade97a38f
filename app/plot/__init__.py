"""Figures from result tables, as matplotlib objects. They need no database."""

from annograph.plot.across import consensus, gene_heatmap, heatmap
from annograph.plot.findings import activity, dag, depth, module, module_map, overview, themes
from annograph.plot.genes import running_score, volcano

__all__ = [
    "activity",
    "consensus",
    "dag",
    "depth",
    "gene_heatmap",
    "heatmap",
    "module",
    "module_map",
    "overview",
    "running_score",
    "themes",
    "volcano",
]


def __dir__() -> list[str]:
    """Offer only the plots when a notebook completes `ag.plot.`."""
    return __all__
