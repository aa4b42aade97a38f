"""Counts and intensities as log2 values that can be compared between samples."""

import numpy as np
import pandas as pd

from annograph.core.arrays import Flags, Floats, Integers

PRIOR_COUNT = 2
"""Added before the logarithm, so that a few reads cannot make a large fold change."""
MIN_COUNT = 10


def size_factors(counts: Floats) -> Floats:
    """Each sample's median ratio to the genes' geometric means. NaN for a sample without reads.

    Unlike a sample's total, this does not move when a few abundant genes change.
    """
    seen = counts > 0
    breadth = seen.sum(axis=1)
    # Genes seen in every sample are the reference. A sparse matrix has too few of those.
    widest = np.sort(breadth)[-min(100, max(1, len(breadth) // 2))]
    logs = np.log(np.where(seen, counts, np.nan)[breadth >= max(widest, 1)])
    ratios = logs - np.nanmean(logs, axis=1, keepdims=True)
    factors, read = np.full(counts.shape[1], np.nan), ~np.isnan(ratios).all(axis=0)
    factors[read] = np.exp(np.nanmedian(ratios[:, read], axis=0))
    return factors


def log_counts(counts: Floats, factors: Floats) -> Floats:
    """Normalised counts on the log2 scale."""
    return np.log2(counts / factors + PRIOR_COUNT)


def expressed(logs: Floats, samples: int) -> Flags:
    """Which rows of `log_counts` reach `MIN_COUNT` in this many samples, whichever those are."""
    enough: Flags = (logs >= np.log2(MIN_COUNT + PRIOR_COUNT)).sum(axis=1) >= samples
    return enough


def log_intensities(values: Floats) -> tuple[Floats, float]:
    """Linear values on the log2 scale, and the offset added where some are not positive."""
    offset = float(np.quantile(values[values > 0], 0.1)) if (values <= 0).any() else 0.0
    return np.log2(np.maximum(values, 0) + offset), offset


def mean_by_gene(expression: Floats, gene_of_row: Integers, genes: int) -> Floats:
    """Average the rows of each gene. Its strongest row would favour the observed sample labels."""
    means = pd.DataFrame(expression).groupby(gene_of_row).mean()
    return np.asarray(means.reindex(range(genes)), np.float64)
