from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from annograph.analysis.differential.normalisation import log_intensities, size_factors
from annograph.analysis.differential.statistics import rank_genes
from annograph.core.errors import InputError
from annograph.core.ranking import Design

TWO = Design(tuple(range(6)), (0, 0, 0, 1, 1, 1), (-1, 1))
PAIRED = Design(tuple(range(6)), (0, 0, 0, 1, 1, 1), (-1, 1), (0, 1, 2, 0, 1, 2))
CROSSED = Design(tuple(range(1, 13)), (0, 1, 2, 3) * 3, (1, -1, -1, 1))
NESTED = Design(tuple(range(12)), (0, 1, 2, 3) * 3, (1, -1, -1, 1), tuple(np.arange(12) // 2))
BATCHES = Design(tuple(range(9)), (0, 1, 2, 0, 0, 1, 2, 2, 1), (-1, 0.5, 0.5), (0,) * 4 + (1,) * 5)


def ranked(values, design, statistic, trend=False):
    return rank_genes(values, design, statistic, np.ones(len(values), bool), trend)


def plain_t(row, design):
    """Compute one gene's effect and t, from a model with a column for each group and block."""
    y = row[list(design.samples)]
    blocks = pd.get_dummies(design.blocks or [0] * len(y)).to_numpy(float)
    x = np.hstack([pd.get_dummies(design.groups).to_numpy(float), blocks])[~np.isnan(y)]
    y, contrast = y[~np.isnan(y)], np.append(design.weights, np.zeros(blocks.shape[1]))
    inverse = np.linalg.pinv(x, rtol=1e-9)
    if not np.allclose(contrast @ inverse @ x, contrast):
        return np.nan, np.nan
    effect, degrees = contrast @ inverse @ y, len(y) - np.linalg.matrix_rank(x)
    if not degrees:
        return effect, np.nan
    deviation = np.sqrt(((y - x @ inverse @ y) ** 2).sum() / degrees)
    return effect, effect / deviation / np.linalg.norm(contrast @ inverse)


@given(st.sampled_from([TWO, PAIRED, CROSSED, NESTED, BATCHES]), st.integers(0, 99))
def test_effects_and_t_agree_with_least_squares_with_missing_values(design, seed):
    generator = np.random.default_rng(seed)
    values = generator.normal(8, 1, (12, 13))
    values[generator.random(values.shape) < np.linspace(0, 0.7, 12)[:, None]] = np.nan
    effects, t = np.array([plain_t(row, design) for row in values]).T
    np.testing.assert_allclose(ranked(values, design, "logfc").values, effects)
    np.testing.assert_allclose(ranked(values, design, "t").values, t)


def test_adjusted_p_values_are_those_of_the_paired_t_test():
    values = np.random.default_rng(0).normal(size=(50, 6))
    p = stats.ttest_rel(values[:, 3:], values[:, :3], axis=1).pvalue
    np.testing.assert_allclose(ranked(values, PAIRED, "t").padj, stats.false_discovery_control(p))


def test_rows_without_variance_are_not_ranked_by_rounding_noise():
    values = np.random.default_rng(0).normal(size=(50, 6))
    values[0], values[1] = 0.1, [0.1] * 3 + [0.7] * 3
    assert ranked(values, TWO, "t").values[:2].tolist() == [0, np.inf]
    moderated = ranked(values, TWO, "moderated-t").values
    assert moderated[0] == 0
    assert 0 < moderated[1] < 2


def test_the_trend_calibrates_t_at_low_and_high_expression():
    generator = np.random.default_rng(0)
    means = np.linspace(2, 12, 9000)[:, None]
    values = generator.normal(means, 0.1 + 2 ** (-means / 2), (9000, 6))
    t = ranked(values, TWO, "moderated-t", trend=True).values
    np.testing.assert_allclose(t.reshape(3, -1).std(axis=1), 1, atol=0.07)


def test_moderated_t_agrees_with_limma_on_public_studies(data):
    folder = data / "benchmarks/geo2kegg"
    limma = pd.read_csv(folder / "limma_t.tsv.gz", sep="\t", index_col=0)
    sheets = pd.read_csv(folder / "samples.tsv", sep="\t")
    for study, sheet in sheets.groupby("study"):
        matrix = pd.read_csv(folder / f"expr/{study}.tsv.gz", sep="\t", index_col=0)
        design = Design(
            tuple(matrix.columns.get_indexer(sheet["sample"])),
            tuple((sheet.group == "case").astype(int)),
            (-1, 1),
            tuple(pd.factorize(sheet.block)[0]) if sheet.block.notna().any() else None,
        )
        ours = ranked(matrix.to_numpy(), design, "moderated-t").values
        theirs = limma[study].reindex(matrix.index).to_numpy()
        # Rounding again by as much as the file was rounded shows how close one can come.
        noise = np.random.default_rng(0).uniform(-0.005, 0.005, matrix.shape)
        floor = np.std(ranked(matrix.to_numpy() + noise, design, "moderated-t").values - ours)
        assert np.sqrt(np.mean((ours - theirs) ** 2)) < 1.2 * floor, study


@pytest.mark.parametrize(
    ("design", "pairs"),
    [(TWO, list(product(range(3), range(3, 6)))), (PAIRED, [(0, 3), (1, 4), (2, 5)])],
)
def test_rank_products_agree_with_the_definition(design, pairs):
    values = np.random.default_rng(0).integers(0, 30, (40, 6)).astype(float)
    changes = np.array([values[:, case] - values[:, control] for control, case in pairs])
    up, down = (stats.gmean(stats.rankdata(sign * changes, axis=1)) / 40 for sign in (-1, 1))
    expected = np.where(up < down, -np.log10(up), np.log10(down))
    np.testing.assert_allclose(ranked(values, design, "rank-products").values, expected)


def test_rank_products_of_many_samples_and_of_incomplete_blocks():
    values = np.random.default_rng(0).normal(size=(100, 60))
    values[7, 30:] -= 2
    large = Design(tuple(range(60)), (0,) * 30 + (1,) * 30, (-1, 1))
    assert ranked(values, large, "rank-products").values.argmin() == 7
    with pytest.raises(InputError, match="no block has every group"):
        ranked(values, NESTED, "rank-products")


def test_size_factors_ignore_a_few_abundant_genes():
    counts = np.outer(np.arange(1.0, 301), [1, 2, 4])
    counts[-5:, 0] *= 1000
    np.testing.assert_allclose(size_factors(counts), [0.5, 1, 2])


def test_intensities_are_offset_only_where_some_are_not_positive():
    assert log_intensities(np.array([[1.0, 8]]))[0].tolist() == [[0, 3]]
    logs, offset = log_intensities(np.array([[-3.0, 0, 4, 4]]))
    assert (logs.tolist(), offset) == ([[2, 2, 3, 3]], 4)
