"""Rank genes from log expression values, by fold change, t, moderated t or rank products."""

import math
from itertools import product

import numpy as np
from scipy.special import digamma, polygamma, stdtr

from annograph.analysis.differential.linear_model import ROUNDING, block_members, fit
from annograph.analysis.fdr import q_values
from annograph.core.arrays import Flags, Floats
from annograph.core.errors import InputError
from annograph.core.monitor import parameter
from annograph.core.options import Statistic
from annograph.core.ranking import Design, Ranking

MAX_COMPARISONS = 400
"""Rank products use at most this many comparisons of samples, drawn with a fixed seed."""
_GENES_PER_KNOT = 100
_MAX_KNOTS = 8


def rank_genes(
    expression: Floats, design: Design, statistic: Statistic, measured: Flags, trend: bool = False
) -> Ranking:
    """Compute the contrast's statistic for the `measured` rows of `expression`.

    With `trend`, the prior variance of moderated t depends on a gene's mean, as in limma-trend.
    """
    rows = np.where(measured[:, np.newaxis], expression[:, design.samples], np.nan)
    model, padj = fit(rows, design), None
    if statistic == "logfc":
        values = model.effects
    elif statistic == "rank-products":
        values = np.where(np.isnan(model.effects), np.nan, _rank_products(rows, design))
    else:
        if statistic == "moderated-t":
            means = row_means(rows) if trend else None
            variances, degrees = moderate(model.variances, model.degrees, means)
            model = model._replace(variances=variances, degrees=degrees)
        with np.errstate(divide="ignore", invalid="ignore"):
            values = model.effects / (model.scales * np.sqrt(model.variances))
        values[model.effects == 0] = 0
        values[model.degrees == 0] = np.nan
        padj = q_values(2 * stdtr(model.degrees, -np.abs(values)))
    effects = np.where(np.isnan(values), np.nan, model.effects)
    return Ranking(values, effects, padj, expression=expression, design=design)


def row_means(values: Floats) -> Floats:
    """Average each row over its measured columns."""
    counts = (~np.isnan(values)).sum(axis=1)
    means: Floats = np.nansum(values, axis=1) / np.where(counts, counts, np.nan)
    return means


def moderate(variances: Floats, degrees: Floats, means: Floats | None) -> tuple[Floats, Floats]:
    """Shrink variances toward a prior that is fitted to all of them (Smyth 2004).

    The mean of the log variances gives the prior variance, and their spread beyond sampling error
    gives the prior degrees of freedom. Return the posterior variances and the total degrees of
    freedom.
    """
    usable = (degrees > 0) & (variances > 0)
    if usable.sum() < 2:
        return variances, degrees
    half_degrees, which = np.unique(degrees[usable] / 2, return_inverse=True)
    logs = np.log(variances[usable]) + (np.log(half_degrees) - digamma(half_degrees))[which]
    expected, parameters = _trend(logs, usable, means)
    variance_of_logs = ((logs - expected[usable]) ** 2).sum() / (len(logs) - parameters)
    prior_spread = variance_of_logs - polygamma(1, half_degrees)[which].mean()
    pooled = degrees[usable].sum()
    prior_degrees = 2 * _inverse_trigamma(max(prior_spread, 1e-7))
    prior = np.exp(expected + digamma(prior_degrees / 2) - np.log(prior_degrees / 2))
    total = degrees + prior_degrees
    return (prior_degrees * prior + degrees * variances) / total, np.minimum(total, pooled)


def _trend(logs: Floats, usable: Flags, means: Floats | None) -> tuple[Floats, int]:
    """Fit the log variances by a linear spline in `means`, or by a constant if genes are few.

    Return each gene's fitted value, and the number of parameters.
    """
    count = min(_MAX_KNOTS, len(logs) // _GENES_PER_KNOT)
    if means is None or count < 2:
        return np.full(len(usable), logs.mean()), 1
    knots = np.unique(np.quantile(means[usable], np.linspace(0, 1, count)))
    basis = np.column_stack([np.interp(means, knots, hat) for hat in np.eye(len(knots))])
    return basis @ np.linalg.lstsq(basis[usable], logs)[0], len(knots)


def _inverse_trigamma(value: float) -> float:
    """Invert the trigamma function by Newton's method on its reciprocal, which is almost linear."""
    x = 0.5 + 1 / value
    for _ in range(30):
        trigamma = float(polygamma(1, x))
        x += trigamma * (1 - trigamma / value) / float(polygamma(2, x))
    return x


def _comparisons(design: Design) -> list[list[list[int]]]:
    """List the comparisons for rank products, each as the columns of every group.

    With blocks, each complete block is a comparison. Without, one sample of each group is.
    """
    groups = np.array(design.groups)
    blocks = [
        [block[groups[block] == group].tolist() for group in range(len(design.weights))]
        for block in block_members(design)
    ]
    if design.blocks:
        return [block for block in blocks if all(block)]
    if math.prod(map(len, blocks[0])) <= MAX_COMPARISONS:
        return [[[sample] for sample in chosen] for chosen in product(*blocks[0])]
    generator = np.random.default_rng(0)
    # Each sample takes part equally often.
    drawn = [generator.permutation(np.resize(group, MAX_COMPARISONS)) for group in blocks[0]]
    return [[[sample] for sample in chosen] for chosen in zip(*drawn, strict=True)]


def _rank_products(expression: Floats, design: Design) -> Floats:
    """Compute -log10 of each gene's geometric mean relative rank, from its nearer end.

    Genes are ranked by fold change in each comparison of samples (Breitling et al. 2004). The
    result is negative for a gene that is nearer the bottom.
    """
    comparisons = _comparisons(design)
    if not comparisons:
        raise InputError(
            "rank products compare samples within a block, and no block has every group. Use "
            f"{parameter(statistic='moderated-t')}."
        )
    totals, counts = np.zeros((2, len(expression))), np.zeros(len(expression))
    for comparison in comparisons:
        changes = np.column_stack([row_means(expression[:, group]) for group in comparison])
        changes = (changes @ np.array(design.weights)).round(9)
        rows = np.flatnonzero(~np.isnan(changes))
        _, tie_block, tied = np.unique(changes[rows], return_inverse=True, return_counts=True)
        from_bottom = (np.cumsum(tied) - (tied - 1) / 2)[tie_block]
        totals[:, rows] -= np.log10(
            np.stack([len(rows) + 1 - from_bottom, from_bottom]) / len(rows)
        )
        counts[rows] += 1
    up, down = totals / np.where(counts, counts, np.nan)
    return np.where(np.abs(up - down) < ROUNDING, 0, np.where(up > down, up, -down))
