import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from annograph.analysis.across.coexpression import coexpression
from annograph.core.errors import InputError


def plain_pairs(values, neighbours):
    table = pd.DataFrame(values)
    table = table.div((table**2).mean(axis=1) ** 0.5, axis=0)
    r, counts, pairs = table.fillna(table.mean()).corr(), table.count(), {}
    for gene in table:
        for partner, score in r[gene].drop(gene).nlargest(neighbours).items():
            degrees = min(counts[gene], counts[partner]) - 2
            p = stats.t.sf(score * np.sqrt(degrees / (1 - score**2)), degrees)
            if p <= 0.05 / (len(r) - 1):
                pairs[min(gene, partner), max(gene, partner)] = score
    return pairs


@given(st.integers(0, 10**6), st.sampled_from([1, 3, 50]))
def test_pairs_agree_with_a_plain_search(seed, neighbours):
    rng = np.random.default_rng(seed)
    values = np.tile(rng.normal(size=(30, 3)), 4) + rng.normal(0, 0.7, (30, 12))
    values[rng.random(values.shape) < 0.1] = np.nan
    done = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("annograph.analysis.across.coexpression._BLOCK_CELLS", 60)
        found = coexpression(values, neighbours, done.append)
    scores = found.set_index(["first", "second"])["score"].to_dict()
    assert scores == pytest.approx(plain_pairs(values, neighbours), abs=1e-5)
    assert len(scores) == len(found)
    assert sum(done) == pytest.approx(1)


def test_unrelated_genes_seldom_get_a_partner():
    found = coexpression(np.random.default_rng(0).normal(size=(20, 2000)), 10)
    assert len({*found["first"], *found["second"]}) < 0.07 * 2000


def test_genes_with_few_values_are_left_out():
    values = np.random.default_rng(0).normal(size=(40, 50))
    values[:, [0, 1, 2, 3, 5]] = values[:, [4]]
    values[5:, :2], values[5:, 2:4], values[7], values[0, 5] = np.nan, 0, np.nan, np.inf
    pairs = coexpression(values, 10)[["first", "second"]]
    assert pairs[pairs["first"] < 6].to_numpy().tolist()[0] == [4, 5]


def test_too_few_contrasts_are_refused():
    with pytest.raises(InputError, match="at least 10 contrasts"):
        coexpression(np.random.default_rng(0).normal(size=(7, 50)), 10)
