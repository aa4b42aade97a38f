from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from annograph.analysis.differential.null_distribution import SampleNull
from annograph.analysis.differential.sample_test import label_p_values
from annograph.analysis.differential.statistics import rank_genes
from annograph.analysis.giga import Giga
from annograph.analysis.iga.method import Iga
from annograph.analysis.registry import GigaOptions, IgaOptions
from annograph.core.errors import InputError
from annograph.core.evidence import Evidence, incidence
from annograph.core.ranking import Design, Ranking

pytestmark = pytest.mark.usefixtures("shell_syntax")

GENES, SETS = 400, 20
MATRIX = incidence(np.arange(GENES), np.arange(GENES) // 20, (GENES, SETS))
EVIDENCE = Evidence(
    MATRIX,
    pd.DataFrame({"symbol": [f"G{gene}" for gene in range(GENES)]}),
    pd.DataFrame({"id": range(SETS)}),
)


def design_of(groups, weights=(-1, 1), blocks=None):
    return Design(tuple(range(len(groups))), tuple(groups), weights, blocks and tuple(blocks))


DESIGNS = {
    "3 against 3": design_of([0, 1] * 3),
    "4 against 4": design_of([0, 1] * 4),
    "3 pairs": design_of([0, 1] * 3, blocks=[0, 0, 1, 1, 2, 2]),
    "7 against 5": design_of([0] * 7 + [1] * 5),
    "an interaction": design_of([0, 1, 2, 3] * 3, (1, -1, -1, 1)),
}


def coregulated(generator, design):
    """Simulate genes that are correlated within each set, with no difference between conditions."""
    shared = np.repeat(generator.normal(size=(SETS, len(design.samples))), 20, axis=0)
    return shared + generator.normal(size=shared.shape)


def changed(design, seed=0):
    """Simulate the same, with the first set up in the last group."""
    values = coregulated(np.random.default_rng(seed), design)
    values[:20, np.array(design.groups) == len(design.weights) - 1] += 20
    return values


def ranked(values, design):
    return rank_genes(values, design, "moderated-t", np.ones(GENES, bool))


def p_labels(values, design, **options):
    ranking = Ranking(np.ones(GENES), expression=values, design=design)
    return label_p_values(ranking, MATRIX, IgaOptions(**options))


def test_a_small_design_uses_every_permutation_once():
    signs = np.sign(SampleNull(design_of([1] * 4 + [0] * 5)).contrasts(1000, 0))
    cases = [tuple(np.flatnonzero(row > 0)) for row in signs]
    assert cases[0] == (0, 1, 2, 3)
    assert sorted(cases) == list(combinations(range(9), 4))


def test_pairs_are_permuted_within_their_blocks():
    design = design_of([0] * 8 + [1] * 8, blocks=[*range(8)] * 2)
    signs = np.sign(SampleNull(design).contrasts(1000, 0))
    assert (signs[:, :8] == -signs[:, 8:]).all()
    assert sorted(map(tuple, signs[:, 8:])) == list(product([-1, 1], repeat=8))


@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize("name", DESIGNS)
def test_the_false_positive_rate_for_identical_conditions_is_near_alpha(name, missing):
    generator, design, p = np.random.default_rng(2), DESIGNS[name], []
    groups, blocks = np.array(design.groups), np.array(design.blocks or 0, ndmin=1)
    for seed in range(200):
        values = coregulated(generator, design) + generator.normal(0, 5, (GENES, 3))[:, blocks]
        if name == "an interaction":
            values += generator.normal(0, 5, (GENES, 2)) @ [groups % 2, groups // 2]
        values[generator.random(values.shape) < missing] = np.nan
        p.append(min(map(min, p_labels(values, design, permutations=99, seed=seed).values())))
    assert 0.01 <= np.mean(np.array(p) <= 0.05) <= 0.09


@pytest.mark.parametrize("name", DESIGNS)
def test_a_real_change_passes_in_its_own_direction(name):
    values = changed(DESIGNS[name])
    values[::7, 0] = values[5] = np.nan
    found = p_labels(values, DESIGNS[name])
    assert found["up"][0] <= 0.025
    assert found["down"][0] > 0.5
    assert p_labels(-values, DESIGNS[name], direction="abs")["abs"][0] <= 0.025


@pytest.mark.parametrize("direction", ["down", "abs"])
@pytest.mark.parametrize("name", DESIGNS)
def test_one_knocked_out_gene_does_not_make_its_set_significant(name, direction):
    design = DESIGNS[name]
    values = coregulated(np.random.default_rng(0), design)
    values[3, np.array(design.groups) == len(design.weights) - 1] -= 100
    assert p_labels(values, design, direction=direction)[direction][0] > 0.2


def test_the_seed_determines_the_rotations():
    design = DESIGNS["3 against 3"]
    first, again, other = (p_labels(changed(design), design, seed=s)["down"] for s in (1, 1, 2))
    assert list(first) == list(again) != list(other)


@pytest.mark.parametrize(
    "design",
    [None, design_of([0, 0, 1, 1, 1]), design_of([0, 1, 0, 1, 0, 1], blocks=[0, 0, 1, 1, 2, 3])],
)
def test_fewer_than_three_replicates_or_pairs_give_no_p_value(design):
    values = np.random.default_rng(0).normal(size=(GENES, 6))
    assert np.isnan(p_labels(values, design)["up"]).all()


@pytest.mark.parametrize("name", DESIGNS)
def test_findings_that_only_coregulation_explains_are_held_back(name):
    ranking = ranked(changed(DESIGNS[name], 1), DESIGNS[name])
    modules = Giga(EVIDENCE, GigaOptions())(ranking)
    sets = Iga(EVIDENCE, IgaOptions())(ranking).query("theme >= 0")
    for found, node in (modules, "label"), (sets, "node"):
        assert found.loc[~found.held_back, ["direction", node]].to_numpy().tolist() == [["up", 0]]
        assert found.held_back.any()
        assert list(found.held_back) == list(found.p_labels > 0.05)
    assert modules.loc[~modules.held_back, "module"].tolist() == [1]


def test_nothing_is_held_back_from_a_results_table_or_under_classic():
    design = DESIGNS["4 against 4"]
    ranking = ranked(changed(design, 1), design)
    table = Giga(EVIDENCE, GigaOptions())(Ranking(ranking.values))
    classic = Giga(EVIDENCE, GigaOptions(classic=True, permutations=50))(ranking)
    assert len(table) > 1
    assert table.p_labels.isna().all()
    assert (classic.p_labels > 0.05).any()
    assert not table.held_back.any()
    assert not classic.held_back.any()


def test_an_alpha_below_the_smallest_permutation_p_value_is_refused():
    design = DESIGNS["4 against 4"]
    with pytest.raises(InputError, match="--permutations 9999 or more"):
        Iga(EVIDENCE, IgaOptions(alpha=1e-4))(ranked(changed(design), design))
