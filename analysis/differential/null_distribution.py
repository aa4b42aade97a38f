"""The null distribution of a contrast: the same samples, compared in other ways.

A contrast is a direction among its samples. For two groups with many relabellings, paired or not,
the null directions are those relabellings, and a test on them is exact. Three against three has
only ten, and in a contrast of more groups, such as an interaction, labels are not exchangeable.
There the contrast is turned at random among the directions that the blocks and the other effects
leave free: a rotation test (Langsrud 2005), exact for normal errors.
"""

import math
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from annograph.analysis.differential.linear_model import (
    ROUNDING,
    block_members,
    group_model,
    within_blocks,
)
from annograph.core.arrays import Floats, Integers
from annograph.core.ranking import Design

FEWEST_RELABELLINGS = 100
"""With fewer distinct relabellings their p-values are too coarse, and rotations are used."""


class Relabelling:
    """The contrast of one design, and its null directions."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._contrast, self._others = _axes(design)

    def contrasts(self, count: int, seed: int) -> Floats:
        """Unit vectors among the samples: the observed contrast, and then up to `count` others."""
        design, generator = self._design, np.random.default_rng(seed)
        if not self._others.size and _distinct_relabellings(design) >= FEWEST_RELABELLINGS:
            return self._contrast[_relabellings(design, count, generator)]
        turned, _ = self.residuals(generator.normal(size=(count, len(self._contrast))))
        return np.vstack([self._contrast, turned / np.linalg.norm(turned, axis=1, keepdims=True)])

    def residuals(self, expression: Floats) -> tuple[Floats, Floats]:
        """What the blocks and other effects leave of each row, and its degrees of freedom.

        A row is fitted on the samples that it has. A missing value leaves zero, whatever the label.
        """
        design, known = self._design, np.isfinite(expression)
        left = within_blocks(expression, known, design)
        freedom = known.sum(axis=1, dtype=float)
        for block in block_members(design):
            freedom -= known[:, block].any(axis=1)
        # Gram-Schmidt, because missing values make the other effects overlap within a row.
        axes: list[Floats] = []
        for other in self._others.T:
            axis = within_blocks(other, known, design)
            for earlier in axes:
                axis -= earlier * np.vecdot(axis, earlier)[:, np.newaxis]
            lengths = np.linalg.norm(axis, axis=1, keepdims=True)
            axis *= (lengths > ROUNDING) / np.maximum(lengths, ROUNDING)
            left -= axis * np.vecdot(left, axis)[:, np.newaxis]
            freedom -= lengths[:, 0] > ROUNDING
            axes.append(axis)
        return left, freedom


def _group_sizes(design: Design) -> list[Integers]:
    """For each block, how many of its samples each group has."""
    groups, levels = np.array(design.groups), len(design.weights)
    return [np.bincount(groups[block], minlength=levels) for block in block_members(design)]


def _possible_relabellings(design: Design) -> int:
    return math.prod(
        math.factorial(row.sum()) // math.prod(map(math.factorial, row))
        for row in _group_sizes(design)
    )


def _distinct_relabellings(design: Design) -> int:
    """Swapping two equal groups only changes the signs, which a two-sided test does not see."""
    mixed = (row[row > 0] for row in _group_sizes(design) if np.count_nonzero(row) > 1)
    return _possible_relabellings(design) // (1 + all(len(set(row)) == 1 for row in mixed))


def _relabellings(design: Design, count: int, generator: np.random.Generator) -> Integers:
    """For each relabelling, the observed one first, whose label each sample takes."""
    groups, blocks = np.array(design.groups), block_members(design)
    possible = _possible_relabellings(design)
    labels = np.tile(np.arange(len(groups)), (min(possible, count + 1), 1))
    if possible == len(labels):
        by_group = [block[np.argsort(groups[block], kind="stable")] for block in blocks]
        choices = map(_arrangements, (block.tolist() for block in by_group), _group_sizes(design))
        for row, chosen in zip(labels, product(*choices), strict=True):
            row[np.concatenate(chosen)] = np.concatenate(by_group)
    else:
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


def _axes(design: Design) -> tuple[Floats, Floats]:
    """Orthonormal directions among samples: the contrast's, and those of other group effects."""
    model = group_model(np.ones((1, len(design.samples)), bool), design)[0].T
    contrast = np.array(design.weights) @ np.linalg.pinv(model, rtol=ROUNDING)
    contrast /= np.linalg.norm(contrast)
    others, lengths, _ = np.linalg.svd(
        model - np.outer(contrast, contrast @ model), full_matrices=False
    )
    return contrast, others[:, lengths > ROUNDING]
