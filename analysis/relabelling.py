"""Whether a module differs between conditions, by relabelling the samples.

Shuffling genes ignores that co-regulated genes move together. Relabelling samples keeps them
together. For two groups, paired or not, the test is exact. In a contrast of more groups, such as
an interaction, labels are not exchangeable. There the contrast is turned at random among the
directions that the other effects leave free: a rotation test, exact for normal errors.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from annograph.analysis.linear_model import ROUNDING, block_members, group_model, within_blocks
from annograph.core.arrays import Floats, Integers, Sparse
from annograph.core.choices import Direction
from annograph.core.options import GigaOptions
from annograph.core.ranking import Design, Ranking

MIN_GENES = 5
FEWEST = 20
"""With fewer distinct relabellings than this, no module could reach 0.05."""
MOST = 2000
MIN_FREEDOM = 4
"""Rotations in fewer dimensions than this would rest on the normal assumption alone."""
_CHUNK = 64
_SAME = 1e-4
"""Scores this close are one value in single precision."""


def label_p_values(
    ranking: Ranking,
    matrix: Sparse,
    modules: Sequence[tuple[Direction, Integers]],
    options: GigaOptions,
) -> Floats:
    """For each module, the share of relabellings in which any node scores as its best node does.

    A module is its direction and its columns of `matrix`. NaN means that there is no answer.
    """
    p_values = np.full(len(modules), np.nan)
    design = ranking.design
    if not modules or design is None or ranking.expression is None:
        return p_values
    contrast, others = _axes(design)
    if others.size:
        contrasts = _rotations(contrast, others, design, options)
    else:
        contrasts = contrast[_relabellings(design, options)]
    if len(contrasts) < FEWEST:
        return p_values
    measured = np.flatnonzero(~np.isnan(ranking.values))
    expression = ranking.expression[np.ix_(measured, np.array(design.samples))]
    residuals = _residuals(expression, design, others)
    varies = residuals.any(axis=1)
    members = matrix[measured[varies]].T.tocsr()
    sizes = np.diff(members.indptr)
    tested = (sizes >= MIN_GENES) & (options.classic | (sizes <= options.max_evidence))
    if not tested.any():
        return p_values
    scores = _scores(members[tested], residuals[varies], contrasts, modules[0][0] == "abs")
    signs = {"up": [1], "down": [-1], "both": [1, -1], "abs": [1]}
    best = np.max([(sign * scores).max(axis=0) for sign in signs[options.direction]], axis=0)
    row_of = np.cumsum(tested) - 1
    for index, (direction, nodes) in enumerate(modules):
        if len(rows := row_of[nodes[tested[nodes]]]):
            observed = (signs[direction][0] * scores[rows, 0]).max()
            p_values[index] = np.mean(best >= observed - _SAME)
    return p_values


def _relabellings(design: Design, options: GigaOptions) -> Integers:
    """For each relabelling, the observed one first, whose label each sample takes."""
    groups, blocks = np.array(design.groups), block_members(design)
    counts = [np.bincount(groups[block], minlength=len(design.weights)) for block in blocks]
    possible = math.prod(
        math.factorial(row.sum()) // math.prod(map(math.factorial, row)) for row in counts
    )
    # Swapping two equal groups only changes the signs, which a two-sided test does not see.
    mirrored = options.direction in ("both", "abs") and all(
        len(set(row[row > 0])) == 1 for row in counts if np.count_nonzero(row) > 1
    )
    wanted = min(options.permutations, MOST) + 1
    if possible // (1 + mirrored) < FEWEST:
        return np.arange(len(groups))[np.newaxis]
    labels = np.tile(np.arange(len(groups)), (min(possible, wanted), 1))
    if possible <= wanted:
        by_group = [block[np.argsort(groups[block], kind="stable")] for block in blocks]
        choices = map(_arrangements, (block.tolist() for block in by_group), counts)
        for row, chosen in zip(labels, product(*choices), strict=True):
            row[np.concatenate(chosen)] = np.concatenate(by_group)
    else:
        generator = np.random.default_rng(options.seed)
        for block in blocks:
            labels[1:, block] = generator.permuted(labels[1:, block], axis=1)
    return labels


def _arrangements(samples: list[int], counts: Integers) -> Iterator[list[int]]:
    """Each way to deal samples into groups of these sizes, the given order first."""
    if not samples:
        yield []
        return
    for chosen in combinations(samples, counts[0]):
        for rest in _arrangements([s for s in samples if s not in chosen], counts[1:]):
            yield [*chosen, *rest]


def _rotations(contrast: Floats, others: Floats, design: Design, options: GigaOptions) -> Floats:
    """The contrast, then random directions that are free of blocks and other effects."""
    freedom = len(contrast) - len(block_members(design)) - others.shape[1]
    count = min(options.permutations, MOST) if freedom >= MIN_FREEDOM else 0
    noise = np.random.default_rng(options.seed).normal(size=(count, len(contrast)))
    return np.vstack([contrast, _residuals(noise, design, others)])


def _axes(design: Design) -> tuple[Floats, Floats]:
    """Orthonormal directions among samples: the contrast's, and those of other group effects."""
    model = group_model(np.ones((1, len(design.samples)), bool), design)[0].T
    contrast = np.array(design.weights) @ np.linalg.pinv(model, rtol=ROUNDING)
    contrast /= np.linalg.norm(contrast)
    others, lengths, _ = np.linalg.svd(
        model - np.outer(contrast, contrast @ model), full_matrices=False
    )
    return contrast, others[:, lengths > ROUNDING]


def _residuals(expression: Floats, design: Design, others: Floats) -> Floats:
    """What blocks and other effects leave of each gene, at unit length. Zeros if unusable."""
    known = np.isfinite(expression)
    # A gap takes its block's mean, which no relabelling changes. Other effects would leak into it.
    usable = known & known.all(axis=1, keepdims=True) if others.size else known
    left = within_blocks(expression, usable, design)
    left -= left @ others @ others.T
    lengths = np.linalg.norm(left, axis=1, keepdims=True)
    return np.where(lengths > ROUNDING, left / np.maximum(lengths, ROUNDING), 0)


def _scores(members: Sparse, residuals: Floats, contrasts: Floats, unsigned: bool) -> Floats:
    """Each node's mean t under each of the contrasts, standardised over them."""
    genes, links = residuals.astype(np.float32), members.astype(np.float32)
    sums = np.empty((members.shape[0], len(contrasts)), np.float32)
    for start in range(0, len(contrasts), _CHUNK):
        cosines = genes @ contrasts[start : start + _CHUNK].T.astype(np.float32)
        # t is in proportion to this. The excess over 1 keeps it finite for a perfect fit.
        t = cosines / np.sqrt(np.float32(1.0001) - cosines * cosines)
        sums[:, start : start + _CHUNK] = np.asarray(links @ (np.abs(t) if unsigned else t))
    sums -= sums.mean(axis=1, keepdims=True)
    sums /= np.maximum(sums.std(axis=1, keepdims=True), 1e-3)
    return sums  # type: ignore[return-value]
