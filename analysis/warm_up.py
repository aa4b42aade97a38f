"""Compile the kernels of the default analyses, by running them on a tiny input."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from annograph.analysis.evidence import link_close_terms
from annograph.analysis.registry import ACTIVITY, GIGA, IGA, KSD
from annograph.core.evidence import Evidence, incidence
from annograph.core.options import ExportOptions
from annograph.core.ranking import Design, Ranking

_GENES, _SETS = 200, 20


def compile_kernels(after_giga: Callable[[], object] = lambda: None) -> None:
    """Fill numba's cache on disk, GiGA's kernels first. The arrays have the types of an export."""
    genes, sets = np.arange(_GENES), np.arange(_SETS)
    matrix = incidence(genes, genes * _SETS // _GENES, (_GENES, _SETS))
    symbols = pd.DataFrame({"id": genes, "symbol": genes}).astype("str")
    nodes = pd.DataFrame({"id": sets, "name": sets, "source": "", "unlimited": False})
    evidence = Evidence(matrix, symbols, nodes)
    samples = np.random.default_rng(0).normal(size=(_GENES, 6))
    design = Design(tuple(range(6)), (0, 0, 0, 1, 1, 1), (-1, 1))
    ranking = Ranking(np.linspace(1, -1, _GENES), expression=samples, design=design)

    GIGA.analysis(evidence, GIGA.options(permutations=25))(ranking)
    after_giga()
    IGA.analysis(evidence, IGA.options())(ranking)
    close = link_close_terms(matrix, sets, sets, 0 * sets, np.ones(_SETS), ExportOptions())
    KSD.analysis(Evidence(close, symbols, nodes, direct=matrix), KSD.options())(ranking)
    ACTIVITY.analysis(evidence, ACTIVITY.options())(ranking)
