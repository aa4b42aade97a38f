"""The bound from one-byte ranks, and each gene's rank in its own direction."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.analysis.across.ranks import binned_ranks, own_ranks
from annograph.analysis.across.spearman import Spearman
from annograph.core.ranking import Ranking


def bounds_and_correlations(query, values, columns, sign):
    bins, errors = map(np.array, zip(*map(binned_ranks, values), strict=True))
    spearman, rows = Spearman(query), np.arange(len(values))
    taken = np.where(columns >= 0, values[:, columns], np.nan)
    return spearman.upper_bounds(bins, errors, rows, columns, sign), sign * spearman(taken)[0]


@given(
    seed=st.integers(0, 2**32),
    genes=st.sampled_from([3, 10, 300, 3000]),
    digits=st.sampled_from([0, 2, 9]),
    gaps=st.sampled_from([0, 0.1, 0.9]),
    sign=st.sampled_from([1, -1]),
)
def test_no_correlation_exceeds_its_bound(seed, genes, digits, gaps, sign):
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=genes)
    values = rng.normal(size=(13, 1)) * shared + rng.random((13, 1)) * rng.normal(size=(13, genes))
    values = values.round(digits)
    values[1, : genes * 9 // 10] = 0
    values[:8][rng.random((8, genes)) < gaps] = np.nan
    # The worst case: all shared genes are in one bin.
    values[2], values[3] = np.arange(genes), np.nan
    columns = np.where(rng.random(genes) < 0.1, -1, np.arange(genes))
    for query in (values[0], np.where(np.arange(genes) < 9, values[2], np.nan)):
        bounds, correlations = bounds_and_correlations(query, values, columns, sign)
        assert (bounds >= correlations)[correlations > 0].all()


def test_the_bound_is_within_a_two_hundredth():
    values = np.random.default_rng(0).normal(size=(20, 20_000))
    values[10:] += values[0]
    bounds, correlations = bounds_and_correlations(values[0], values, np.arange(20_000), 1)
    assert bounds == pytest.approx(correlations, abs=0.005)


@given(seed=st.integers(0, 2**32), signed=st.booleans())
def test_a_gene_ranks_behind_all_that_are_as_strong(seed, signed):
    values, effects = np.random.default_rng(seed).normal(size=(2, 40)).round()
    values[0] = np.nan
    expected = []
    for value, effect in zip(values, effects, strict=True):
        sign = np.sign(value)
        keys = (sign * values, sign * effects) if signed else (abs(values), abs(effects))
        own = (abs(value), sign * effect if signed else abs(effect))
        ranked = not np.isnan(value) and (value or not signed)
        expected.append(sum(key >= own for key in zip(*keys, strict=True)) if ranked else 0)
    assert own_ranks(Ranking(values, effects, signed=signed)).tolist() == expected
