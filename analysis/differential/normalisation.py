"""Normalise counts and intensities to log2 values that can be compared between samples."""

import numpy as np
import pandas as pd

from annograph.core.arrays import Flags, Floats, Integers

PRIOR_COUNT = 2
"""The pseudocount. It is added before the logarithm, so a few reads make no large fold change."""
MIN_COUNT = 10


def size_factors(counts: Floats) -> Floats:
    """Compute each sample's median ratio to the genes' geometric means, as DESeq does.

    Unlike the library size, this does not move when a few abundant genes change. It is NaN for a
    sample without reads.
    """
    detected = counts > 0
    samples_detected = detected.sum(axis=1)
    # The reference is the genes detected in every sample or, if those are few, in most samples.
    min_samples = np.sort(samples_detected)[-min(100, max(1, len(samples_detected) // 2))]
    logs = np.log(np.where(detected, counts, np.nan)[samples_detected >= max(min_samples, 1)])
    ratios = logs - np.nanmean(logs, axis=1, keepdims=True)
    factors, has_reads = np.full(counts.shape[1], np.nan), ~np.isnan(ratios).all(axis=0)
    factors[has_reads] = np.exp(np.nanmedian(ratios[:, has_reads], axis=0))
    return factors


def log_counts(counts: Floats, factors: Floats) -> Floats:
    """Divide counts by their size factors, add the pseudocount, and take log2."""
    return np.log2(counts / factors + PRIOR_COUNT)


def expressed(logs: Floats, samples: int) -> Flags:
    """Mark the rows of `log_counts` that reach `MIN_COUNT` in at least this many samples."""
    enough: Flags = (logs >= np.log2(MIN_COUNT + PRIOR_COUNT)).sum(axis=1) >= samples
    return enough


def log_intensities(values: Floats) -> tuple[Floats, float]:
    """Take log2 of linear values. Also return the offset that is added if any is not positive."""
    offset = float(np.quantile(values[values > 0], 0.1)) if (values <= 0).any() else 0.0
    return np.log2(np.maximum(values, 0) + offset), offset


def mean_by_gene(expression: Floats, gene_of_row: Integers, genes: int) -> Floats:
    """Average the rows of each gene.

    Choosing its most changed row instead would bias the test on samples toward the observed labels.
    """
    means = pd.DataFrame(expression).groupby(gene_of_row).mean()
    return np.asarray(means.reindex(range(genes)), np.float64)
