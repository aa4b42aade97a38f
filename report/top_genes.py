"""The genes at the ends of a ranking."""

import numpy as np

from annograph.core.arrays import Integers
from annograph.core.options import Direction
from annograph.core.ranking import Ranking, oriented


def best_first(ranking: Ranking, direction: Direction) -> Integers:
    """List the genes that changed in this direction, by value and then by fold change."""
    values = oriented(ranking.values, direction)
    genes = np.flatnonzero(values > 0)
    effects = np.zeros(len(genes)) if ranking.effects is None else ranking.effects[genes]
    return genes[np.lexsort((-oriented(np.nan_to_num(effects), direction), -values[genes]))]
