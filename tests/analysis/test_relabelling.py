from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from annograph.analysis.relabelling import label_p_values
from annograph.core.evidence import incidence
from annograph.core.options import GigaOptions
from annograph.core.ranking import Design, Ranking

GENES, NODES = 120, 12
MATRIX = incidence(np.arange(GENES), np.arange(GENES) // 10, (GENES, NODES))


def design_of(groups, weights=(-1, 1), blocks=None):
    return Design(tuple(range(len(groups))), tuple(groups), weights, blocks and tuple(blocks))


def coregulated(generator, samples):
    shared = np.repeat(generator.normal(size=(NODES, samples)), 10, axis=0)
    return shared + generator.normal(size=(GENES, samples))


def p_labels(values, design, modules, matrix=MATRIX, **options):
    ranking = Ranking(np.ones(GENES), expression=values, design=design)
    modules = [(direction, np.array(nodes)) for direction, nodes in modules]
    return label_p_values(ranking, matrix, modules, GigaOptions(**options))


def plain(t, sign, both):
    """Each node's p-value, from the t of each relabelling and gene, the observed one first."""
    scores = stats.zscore(np.array(t).reshape(len(t), NODES, 10).mean(axis=2))
    best = (np.abs(scores) if both else sign * scores).max(axis=1)
    return [np.mean(best >= sign * score - 1e-9) for score in scores[0]]


@pytest.mark.parametrize(("direction", "asked"), [("up", "both"), ("down", "down"), ("abs", "abs")])
def test_two_groups_agree_with_enumeration(direction, asked):
    values = coregulated(np.random.default_rng(0), 9)
    values[:10, :4] += 2
    values[10:20, :4] -= 2
    t = [
        stats.ttest_ind(values[:, cases], np.delete(values, cases, axis=1), axis=1).statistic
        for cases in combinations(range(9), 4)
    ]
    expected = plain(np.abs(t) if asked == "abs" else t, 1 - 2 * (asked == "down"), asked == "both")
    modules = [(direction, [node]) for node in range(NODES)]
    found = p_labels(values, design_of([1] * 4 + [0] * 5), modules, direction=asked)
    np.testing.assert_allclose(found, expected)
    assert min(found) < 0.2


def test_pairs_are_relabelled_within_their_blocks():
    generator = np.random.default_rng(1)
    values = coregulated(generator, 12) + np.tile(generator.normal(0, 9, (GENES, 6)), 2)
    values[:10, 6:] += 3
    changes = values[:, 6:] - values[:, :6]
    t = [stats.ttest_1samp(changes * s, 0, axis=1).statistic for s in product([1, -1], repeat=6)]
    design = design_of([0] * 6 + [1] * 6, blocks=[*range(6)] * 2)
    found = p_labels(values, design, [("up", [node]) for node in range(NODES)])
    np.testing.assert_allclose(found, plain(t, 1, both=True))


@pytest.mark.parametrize("blocks", [None, [sample // 2 for sample in range(16)]])
def test_main_effects_do_not_pass_for_an_interaction(blocks):
    generator, groups = np.random.default_rng(2), np.tile(np.arange(4), 4)
    design, p = design_of(groups, (1, -1, -1, 1), blocks), []
    either = [("up", range(NODES)), ("down", range(NODES))]
    for seed in range(200):
        main = generator.normal(0, 5, (GENES, 2)) @ [groups % 2, groups // 2]
        values = coregulated(generator, 16) + main
        p.append(p_labels(values, design, either, permutations=99, seed=seed).min())
    assert 0.01 <= np.mean(np.array(p) <= 0.05) <= 0.09
    values[:10, groups == 3] += 12
    assert p_labels(values, design, [("up", [0])])[0] < 0.05


def test_sampling_is_seeded_and_allows_gaps():
    values = coregulated(np.random.default_rng(3), 20)
    values[:10, 10:] += 3
    values[::3, 4] = values[5] = np.nan
    design, modules = design_of([0] * 10 + [1] * 10), [("up", [0, 1]), ("up", range(1, NODES))]
    first, again, other = (p_labels(values, design, modules, seed=seed) for seed in (1, 1, 2))
    assert first[0] < 0.01
    assert first[1] == again[1] != other[1]


def test_there_is_no_answer_without_enough_samples_or_genes():
    values, module = coregulated(np.random.default_rng(4), 8), [("up", [0])]
    three, four = design_of([0, 1] * 3), design_of([0, 1] * 4)
    small = incidence(range(GENES), [0] * 4 + [1] * (GENES - 4), (GENES, 2))
    assert np.isnan(p_labels(values, None, module))
    assert np.isnan(p_labels(values, three, module))
    assert np.isnan(p_labels(values, four, module, permutations=0))
    assert np.isnan(p_labels(values, four, module, small))
    assert p_labels(values, three, module, direction="up") >= 1 / 20
