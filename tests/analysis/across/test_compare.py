import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from annograph.analysis.across import compare


@pytest.mark.parametrize("seed", range(6))
def test_a_set_is_kept_unless_it_is_like_a_stronger_one_that_was_kept(seed):
    random = np.random.default_rng(seed)
    weights = (random.random((25, 60)) < 0.25) * (random.normal(size=(25, 60)) if seed % 2 else 1.0)
    weights[0] = 1
    order, expected = random.permutation(60)[:50], []
    cosines = np.abs(weights.T @ weights) / np.outer(*[np.linalg.norm(weights, axis=0)] * 2)
    for column in order:
        if (cosines[column, expected].round(9) < compare.REDUNDANT).all():
            expected.append(column)
    assert 1 < len(expected) < 50
    assert compare.non_redundant(sparse.csr_array(weights), order).tolist() == expected


def test_a_set_that_is_strong_either_way_comes_first():
    scores = np.array([[1, 3, np.nan], [1, -3, 2]])
    assert compare.strongest_first(scores).tolist() == [1, 2, 0]


def test_each_contrast_weighs_the_same_in_the_order_of_genes():
    values = np.array([[3e200, -4e200, 0, np.nan], [1e-9, 0, 0, np.nan], [0, 0, np.nan, np.nan]])
    changes = compare.relative_changes(values)
    assert changes == pytest.approx(np.array([[1.36, 0, 0, 0], [0, 0.64, 0, 0]]))


def test_modules_of_one_label_pool_their_genes_in_the_stronger_direction():
    rows = [
        ("division", "up", -5, ["B", "A"]),
        ("division", "down", -7, ["X", "Y"]),
        ("division", "up", -4, ["B", "C"]),
        ("ribosome", "down", -3, ["R", "S"]),
        ("ribosome", "down", -3, ["S", "T"]),
        ("ribosome", "down", -3, ["S", "R"]),
    ]
    modules = pd.DataFrame(rows, columns=["label", "direction", "log10_p", "genes"])
    assert compare.pooled_modules(modules) == {"division": list("ABC"), "ribosome": list("RS")}


def test_sets_of_one_name_are_told_apart():
    rows = [
        ("a", "go", "1"),
        ("A", "kegg", "2"),
        ("b", "go", "3"),
        ("b", "go", "4"),
        ("c", "go", "5"),
    ]
    labels = compare.distinct_labels(pd.DataFrame(rows, columns=["name", "source", "id"]))
    assert labels == ["a (go)", "A (kegg)", "b (3)", "b (4)", "c"]


@pytest.mark.parametrize(
    ("experiments", "names", "expected"),
    [("ee", "ab", ["a", "b"]), ("ef", "aa", ["e/a", "f/a"]), ("e", ["genes"], ["e/genes"])],
)
def test_a_column_has_the_experiments_name_where_it_needs_it(experiments, names, expected):
    contrasts = pd.DataFrame({"experiment": list(experiments), "contrast": list(names)})
    table = compare.comparison([], [], np.empty((len(contrasts), 0)), contrasts)
    assert table.columns.tolist() == ["label", "genes", *expected]
