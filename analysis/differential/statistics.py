"""Rankings from log expression values: fold change, t, moderated t and rank products."""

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
"""Rank products use a fixed random choice of this many where there are more."""
_GENES_PER_KNOT = 100
_MOST_KNOTS = 8


def rank_genes(
    expression: Floats, design: Design, statistic: Statistic, measured: Flags, trend: bool = False
) -> Ranking:
    """The contrast's statistic for the `measured` rows.

    With `trend`, moderated t expects a variance that depends on a gene's mean, as counts have.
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
    """Each row's mean over its measured columns."""
    counts = (~np.isnan(values)).sum(axis=1)
    means: Floats = np.nansum(values, axis=1) / np.where(counts, counts, np.nan)
    return means


def moderate(variances: Floats, degrees: Floats, means: Floats | None) -> tuple[Floats, Floats]:
    """Shrink variances toward a prior that is fitted to all of them (Smyth 2004).

    The log variances' mean gives the prior's variance, and their spread beyond what sampling
    explains gives its degrees of freedom. The result is the new variances and degrees of freedom.
    """
    usable = (degrees > 0) & (variances > 0)
    if usable.sum() < 2:
        return variances, degrees
    halves, which = np.unique(degrees[usable] / 2, return_inverse=True)
    logs = np.log(variances[usable]) + (np.log(halves) - digamma(halves))[which]
    expected, parameters = _trend(logs, usable, means)
    spread = ((logs - expected[usable]) ** 2).sum() / (len(logs) - parameters)
    excess = spread - polygamma(1, halves)[which].mean()
    pooled = degrees[usable].sum()
    prior_degrees = 2 * _inverse_trigamma(max(excess, 1e-7))
    prior = np.exp(expected + digamma(prior_degrees / 2) - np.log(prior_degrees / 2))
    total = degrees + prior_degrees
    return (prior_degrees * prior + degrees * variances) / total, np.minimum(total, pooled)


def _trend(logs: Floats, usable: Flags, means: Floats | None) -> tuple[Floats, int]:
    """Each gene's expected log variance, on a broken line over `means`, and the line's knots."""
    count = min(_MOST_KNOTS, len(logs) // _GENES_PER_KNOT)
    if means is None or count < 2:
        return np.full(len(usable), logs.mean()), 1
    knots = np.unique(np.quantile(means[usable], np.linspace(0, 1, count)))
    basis = np.column_stack([np.interp(means, knots, peak) for peak in np.eye(len(knots))])
    return basis @ np.linalg.lstsq(basis[usable], logs)[0], len(knots)


def _inverse_trigamma(value: float) -> float:
    """Newton's method on 1 / trigamma, which is almost a straight line."""
    x = 0.5 + 1 / value
    for _ in range(30):
        trigamma = float(polygamma(1, x))
        x += trigamma * (1 - trigamma / value) / float(polygamma(2, x))
    return x


def _comparisons(design: Design) -> list[list[list[int]]]:
    """For each comparison, the columns that stand for each group: a block's, or any one sample."""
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
    """The signed -log10 of a gene's geometric mean relative rank, from its nearer end.

    Genes are ranked by fold change in each comparison of samples (Breitling et al. 2004).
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
        _, place, tied = np.unique(changes[rows], return_inverse=True, return_counts=True)
        from_bottom = (np.cumsum(tied) - (tied - 1) / 2)[place]
        totals[:, rows] -= np.log10(
            np.stack([len(rows) + 1 - from_bottom, from_bottom]) / len(rows)
        )
        counts[rows] += 1
    up, down = totals / np.where(counts, counts, np.nan)
    return np.where(np.abs(up - down) < ROUNDING, 0, np.where(up > down, up, -down))
