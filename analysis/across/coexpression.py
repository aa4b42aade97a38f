"""Build a co-expression network from each gene's strongest correlations across contrasts."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from annograph.core.arrays import Floats, Integers
from annograph.core.errors import InputError
from annograph.core.monitor import Advance, ignore

MIN_CONTRASTS = 10
"""A gene needs a non-zero value in at least this many contrasts."""
_BLOCK_CELLS = 2**24


def coexpression(values: Floats, neighbours: int, advance: Advance = ignore) -> pd.DataFrame:
    """List the co-expressed pairs of genes in a contrast-by-gene matrix.

    The result has the column numbers `first` < `second`, and their `score`: Pearson's correlation,
    after each contrast is scaled to the same root mean square. A missing value is replaced by the
    gene's mean, which weakens pairs that are seldom measured together. A pair is kept if it is
    among the `neighbours` best of either gene, and is significant at 5% after Bonferroni correction
    for a gene's possible partners.
    """
    genes, profiles, counts = _profiles(values)
    n = len(genes)
    neighbours = min(neighbours, n - 1)
    partners, scores = np.empty((n, neighbours), np.int64), np.empty((n, neighbours))
    height = max(_BLOCK_CELLS // n, 1)
    for start in range(0, n, height):
        rows = np.arange(start, min(start + height, n))
        block = profiles[rows] @ profiles.T
        block[rows - start, rows] = -2
        for row, correlations in zip(rows, block, strict=True):
            partners[row] = np.argpartition(correlations, -neighbours)[-neighbours:]
            scores[row] = correlations[partners[row]]
        advance(len(rows) / n)

    t = -stdtrit(counts - 2, 0.05 / (n - 1))
    critical_r = t / np.sqrt(counts - 2 + t**2)
    gene, neighbour = np.nonzero(
        scores >= np.maximum(critical_r[:, np.newaxis], critical_r[partners])
    )
    first, second = np.sort([gene, partners[gene, neighbour]], axis=0)
    _, unique = np.unique(first * n + second, return_index=True)
    score = scores[gene, neighbour][unique].round(5).clip(max=1)
    return pd.DataFrame(
        {"first": genes[first[unique]], "second": genes[second[unique]], "score": score}
    )


def _profiles(values: Floats) -> tuple[Integers, Floats, Integers]:
    """Return the genes that vary, their centred unit-length profiles, and their value counts."""
    known = np.isfinite(values)
    profiles = np.where(known, values, 0.0)
    rms = np.sqrt(np.einsum("ij,ij->i", profiles, profiles) / known.sum(axis=1).clip(1))
    profiles /= np.where(rms > 0, rms, 1)[:, np.newaxis]
    counts = np.count_nonzero(profiles, axis=0)
    profiles -= profiles.sum(axis=0) / known.sum(axis=0).clip(1)
    profiles *= known
    lengths = np.sqrt(np.einsum("ij,ij->j", profiles, profiles))
    genes = np.flatnonzero((counts >= MIN_CONTRASTS) & (lengths > 1e-9))
    if len(genes) < 2:
        raise InputError(
            f"co-expression needs genes that change in at least {MIN_CONTRASTS} contrasts, and "
            f"these {len(values)} have no two such genes. Select more contrasts."
        )
    # Single precision halves the time, and is good to the five decimals that are kept.
    return genes, (profiles.T[genes] / lengths[genes, np.newaxis]).astype(np.float32), counts[genes]
