"""Least squares for a design of groups and blocks, on all genes at once."""

from typing import NamedTuple

import numpy as np

from annograph.core.arrays import Flags, Floats, Integers
from annograph.core.ranking import Design

ROUNDING = 1e-9
"""A difference of log values below this is zero."""


class Fit(NamedTuple):
    """The fit of each gene. `effects` is NaN where missing values make the contrast inestimable."""

    effects: Floats
    scales: Floats
    """The unscaled standard error of the effect, as limma's `stdev.unscaled`."""
    variances: Floats
    """The residual variance, or 0 where there are no degrees of freedom."""
    degrees: Floats
    """The residual degrees of freedom."""


def block_members(design: Design) -> list[Integers]:
    """List the positions of each block's samples. A design without blocks is one block."""
    blocks = np.array(design.blocks or [0] * len(design.samples))
    return [np.flatnonzero(blocks == block) for block in np.unique(blocks)]


def within_blocks(values: Floats, known: Flags, design: Design) -> Floats:
    """Subtract each block's mean along the last axis. Missing values become 0."""
    centred = np.where(known, values, 0.0)
    for block in block_members(design):
        counts = np.maximum(known[..., block].sum(axis=-1, keepdims=True), 1)
        centred[..., block] -= centred[..., block].sum(axis=-1, keepdims=True) / counts
    centred *= known
    return centred


def group_model(known: Flags, design: Design) -> Floats:
    """Build the group-by-sample design matrix, centred within blocks, for each row of `known`."""
    membership = np.eye(len(design.weights))[:, list(design.groups)]
    return within_blocks(membership, known[:, np.newaxis], design)


def fit(values: Floats, design: Design) -> Fit:
    """Fit each row of `values`, whose columns are the design's samples, where it is measured.

    Blocks are absorbed by centring, so a hundred pairs cost no more than two groups do.
    """
    known, weights = np.isfinite(values), np.array(design.weights)
    packed = np.ascontiguousarray(np.packbits(known, axis=1))
    _, first_rows, pattern = np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    models = group_model(known[first_rows], design)
    information = models @ models.mT
    eigenvalues, eigenvectors = np.linalg.eigh(information)
    nonzero = eigenvalues > ROUNDING
    inverse = (
        eigenvectors * (nonzero / np.maximum(eigenvalues, ROUNDING))[:, np.newaxis]
    ) @ eigenvectors.mT
    estimable = np.isclose(information @ inverse @ weights, weights, atol=1e-6).all(axis=1)

    centred = within_blocks(values, known, design)
    totals = centred @ np.eye(len(weights))[list(design.groups)]
    means = np.einsum("gij,gj->gi", inverse[pattern], totals)
    residuals = centred - within_blocks(means[:, design.groups], known, design)
    blocks = sum(known[:, block].any(axis=1) for block in block_members(design))
    degrees = (known.sum(axis=1) - blocks - nonzero.sum(axis=1)[pattern]).astype(float)
    effects, squares = means @ weights, (residuals**2).sum(axis=1)
    return Fit(
        np.where(estimable[pattern], effects * (np.abs(effects) > ROUNDING), np.nan),
        np.sqrt(np.where(estimable, inverse @ weights @ weights, np.nan))[pattern],
        squares * (squares > ROUNDING**2) / np.maximum(degrees, 1),
        degrees,
    )
