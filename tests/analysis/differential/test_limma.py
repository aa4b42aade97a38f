"""Moderated t against limma's results on simulated data, made by `limma/make_fixture.R`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from annograph.analysis.differential.normalisation import log_counts
from annograph.analysis.differential.statistics import rank_genes
from annograph.core.ranking import Design

UNPAIRED = Design(tuple(range(8)), (0,) * 4 + (1,) * 4, (-1, 1))
PAIRED = Design(UNPAIRED.samples, UNPAIRED.groups, UNPAIRED.weights, (0, 1, 2, 3) * 2)


def read(name):
    return pd.read_csv(Path(__file__).parent / f"limma/{name}.tsv", sep="\t", index_col="gene")


def moderated_t(matrix, design, trend=False):
    values = read(matrix).to_numpy(float)
    if matrix == "counts":
        values = log_counts(values, factors=np.ones(8))
    return rank_genes(values, design, "moderated-t", np.ones(len(values), bool), trend)


@pytest.mark.parametrize(
    ("case", "matrix", "design"),
    [
        ("unpaired", "intensities", UNPAIRED),
        ("paired", "intensities", PAIRED),
        ("unpaired_gaps", "intensities_with_gaps", UNPAIRED),
        ("paired_gaps", "intensities_with_gaps", PAIRED),
        ("counts", "counts", UNPAIRED),
    ],
)
def test_moderated_t_equals_limmas_to_the_ten_digits_stored(case, matrix, design):
    ours, limma = moderated_t(matrix, design), read("limma_results")
    np.testing.assert_allclose(ours.effects, limma[f"{case}.logfc"], rtol=1e-9)
    np.testing.assert_allclose(ours.values, limma[f"{case}.t"], rtol=1e-9)
    np.testing.assert_allclose(ours.padj, limma[f"{case}.padj"], rtol=1e-9)


def test_moderated_t_with_a_trend_only_approximates_limma_trend():
    """limma's trend is a natural cubic spline. Ours is piecewise linear: one line for 240 genes."""
    ours, limma = moderated_t("counts", UNPAIRED, trend=True), read("limma_results")
    error = np.abs(ours.values / limma["counts_trend.t"] - 1)
    error_without_trend = np.abs(limma["counts.t"] / limma["counts_trend.t"] - 1)
    assert error.median() < 0.04 < error_without_trend.median()
    assert error.max() < 0.13
    assert ((ours.padj <= 0.05) != (limma["counts_trend.padj"] <= 0.05)).sum() <= 2
