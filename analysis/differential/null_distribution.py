"""The null distribution of a contrast, by permuting sample labels or by rotation.

A contrast is a vector with a coefficient for each sample. For two groups with many distinct
permutations, paired or not, the null contrasts are those permutations, and the test is exact. Three
against three has only ten, and in a contrast of more groups, such as an interaction, labels are not
exchangeable. There the contrast is rotated at random in the space orthogonal to the blocks and the
other effects: a rotation test (Langsrud 2005), which is exact for normal errors.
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

MIN_PERMUTATIONS = 100
"""With fewer distinct permutations their p-values are too coarse, and rotations are used."""


class SampleNull:
    """Draws the null contrasts of one design."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._contrast, self._nuisance = _effect_basis(design)

    def contrasts(self, count: int, seed: int) -> Floats:
        """Return the observed contrast and up to `count` null contrasts, as rows of unit length."""
        design, generator = self._design, np.random.default_rng(seed)
        if not self._nuisance.size and _distinct_permutations(design) >= MIN_PERMUTATIONS:
            return self._contrast[_permutations(design, count, generator)]
        rotated, _ = self.residuals(generator.normal(size=(count, len(self._contrast))))
        return np.vstack([self._contrast, rotated / np.linalg.norm(rotated, axis=1, keepdims=True)])

    def residuals(self, expression: Floats) -> tuple[Floats, Floats]:
        """Regress out blocks and nuisance effects. Return residuals and degrees of freedom.

        A row is fitted on its measured samples. A missing value has the residual 0 under any label.
        """
        design, known = self._design, np.isfinite(expression)
        residuals = within_blocks(expression, known, design)
        degrees = known.sum(axis=1, dtype=float)
        for block in block_members(design):
            degrees -= known[:, block].any(axis=1)
        # Gram-Schmidt, because missing values make the nuisance effects non-orthogonal in a row.
        axes: list[Floats] = []
        for other in self._nuisance.T:
            axis = within_blocks(other, known, design)
            for earlier in axes:
                axis -= earlier * np.vecdot(axis, earlier)[:, np.newaxis]
            lengths = np.linalg.norm(axis, axis=1, keepdims=True)
            axis *= (lengths > ROUNDING) / np.maximum(lengths, ROUNDING)
            residuals -= axis * np.vecdot(residuals, axis)[:, np.newaxis]
            degrees -= lengths[:, 0] > ROUNDING
            axes.append(axis)
        return residuals, degrees


def _group_sizes(design: Design) -> list[Integers]:
    """Count the samples of each group in each block."""
    groups, levels = np.array(design.groups), len(design.weights)
    return [np.bincount(groups[block], minlength=levels) for block in block_members(design)]


def _possible_permutations(design: Design) -> int:
    return math.prod(
        math.factorial(row.sum()) // math.prod(map(math.factorial, row))
        for row in _group_sizes(design)
    )


def _distinct_permutations(design: Design) -> int:
    """Count the permutations that a two-sided test can tell apart.

    Swapping two groups of equal size only changes the sign of the contrast.
    """
    mixed = (row[row > 0] for row in _group_sizes(design) if np.count_nonzero(row) > 1)
    return _possible_permutations(design) // (1 + all(len(set(row)) == 1 for row in mixed))


def _permutations(design: Design, count: int, generator: np.random.Generator) -> Integers:
    """Permute the samples within blocks, with a row for each permutation and the identity first.

    All permutations are listed if `count` allows it, and otherwise they are drawn at random.
    """
    groups, blocks = np.array(design.groups), block_members(design)
    possible = _possible_permutations(design)
    labels = np.tile(np.arange(len(groups)), (min(possible, count + 1), 1))
    if possible == len(labels):
        by_group = [block[np.argsort(groups[block], kind="stable")] for block in blocks]
        choices = map(
            _arrangements, (block.tolist() for block in by_group), _group_sizes(design), strict=True
        )
        for row, chosen in zip(labels, product(*choices), strict=True):
            row[np.concatenate(chosen)] = np.concatenate(by_group)
    else:
        for block in blocks:
            labels[1:, block] = generator.permuted(labels[1:, block], axis=1)
    return labels


def _arrangements(samples: list[int], counts: Integers) -> Iterator[list[int]]:
    """Yield each way to partition samples into groups of these sizes, the given order first."""
    if not samples:
        yield []
        return
    for chosen in combinations(samples, counts[0]):
        for rest in _arrangements([s for s in samples if s not in chosen], counts[1:]):
            yield [*chosen, *rest]


def _effect_basis(design: Design) -> tuple[Floats, Floats]:
    """Return the unit vector of the contrast, and an orthonormal basis of the nuisance effects.

    Those are the other differences between groups, such as the main effects of an interaction.
    """
    model = group_model(np.ones((1, len(design.samples)), bool), design)[0].T
    contrast = np.array(design.weights) @ np.linalg.pinv(model, rtol=ROUNDING)
    contrast /= np.linalg.norm(contrast)
    others, lengths, _ = np.linalg.svd(
        model - np.outer(contrast, contrast @ model), full_matrices=False
    )
    return contrast, others[:, lengths > ROUNDING]
