import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.analysis.across.similar import SIMILAR_COLUMNS, similar
from annograph.analysis.across.spearman import Spearman
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence, incidence
from annograph.core.options import SimilarOptions


def search(values, query=0, **options):
    genes = np.arange(values.shape[1])
    nodes = pd.DataFrame({"name": [f"set{node}" for node in range(genes[-1] // 20 + 1)]})
    matrix = incidence(genes, genes // 20, (len(genes), len(nodes)))
    evidence = Evidence(matrix, pd.DataFrame({"symbol": genes}), nodes)
    contrasts = pd.DataFrame({"experiment": "e", "contrast": range(len(values))})
    return similar(values, contrasts, query, evidence, SimilarOptions(**options))


@given(st.integers(0, 10**6), st.integers(1, 30), st.booleans())
def test_correlations_agree_with_pandas(seed, genes, ties):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(5, genes)).round(0 if ties else 9)
    values[rng.random(values.shape) < 0.3] = np.nan
    correlations, shared = Spearman(values[2])(values)
    expected = pd.DataFrame(values.T).corr("spearman")[2]
    assert correlations == pytest.approx(expected.to_numpy(), nan_ok=True)
    assert (shared == (~np.isnan(values + values[2])).sum(axis=1)).all()


@pytest.mark.parametrize(("opposite", "expected"), [(False, 3), (True, 5)])
def test_the_shared_genes_and_evidence_are_listed(opposite, expected):
    values = np.random.default_rng(0).normal(size=(8, 400))
    shift = np.repeat([6, -6, 0], [20, 20, 360])
    values[[0, 3, 5]] += [shift, shift, -shift]
    values[0, 0] = np.inf
    best = search(values, opposite=opposite).iloc[0]
    assert best["contrast"] == expected
    assert (best["correlation"] < 0) == opposite
    assert [gene // 20 for gene in best["up"] + best["down"]] == [0] * 10 + [1] * 10
    assert sorted(best["evidence"]) == ["set0", "set1"]


def test_the_background_of_a_marker_table_is_not_called_down():
    values = np.zeros((2, 300))
    values[:, :30] = 1
    assert search(values)["down"].tolist() == [[]]


def test_a_contrast_with_too_few_shared_genes_is_not_listed():
    values = np.tile(np.arange(400.0), (3, 1))
    values[1, 20:] = np.nan
    assert search(values)["contrast"].tolist() == [2]
    assert search(values, query=1)["contrast"].tolist() == [0, 2]


def test_no_match_keeps_the_columns():
    found = search(np.arange(50.0)[np.newaxis])
    assert found.empty
    assert list(found) == SIMILAR_COLUMNS


@pytest.mark.parametrize("missing", [False, True])
def test_removing_the_shared_response_uncovers_the_specific_one(missing):
    rng = np.random.default_rng(0)
    stress, specific = rng.normal(size=(2, 2000))
    values = 3 * stress + rng.normal(size=(30, 2000))
    values[0] += specific
    values[7] += specific - 3 * stress
    if missing:
        values[10:20, :1000] = np.nan
    assert 7 not in search(values)["contrast"].tolist()
    found = search(values, remove_shared=1)
    assert found["contrast"][0] == 7
    assert found["correlation"][1] < 0.15


def test_more_components_than_contrasts_are_refused():
    with pytest.raises(InputError, match="at least 3 other contrasts"):
        search(np.eye(3), remove_shared=2)


@pytest.mark.parametrize("remove_shared", [0, 1])
def test_other_heat_shocks_come_first_for_a_heat_shock(data, remove_shared):
    table = pd.read_csv(data / "yeast/gasch2000_log2ratios.tsv.gz", sep="\t", index_col=[0, 1])
    query = table.columns.get_loc("Heat.Shock.15.minutes.hs.1")
    found = search(table.to_numpy().T, query, remove_shared=remove_shared, top=5)
    names = table.columns[found["contrast"]]
    assert names.str.lower().str.startswith("heat.shock").sum() == 5, names
