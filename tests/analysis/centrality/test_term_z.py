import numpy as np
import pandas as pd
import pytest

import annograph as ag
from annograph.analysis.centrality import term_z
from annograph.core.evidence import Evidence, incidence
from annograph.core.ranking import Ranking

GENES = 2000


@pytest.fixture(scope="module")
def evidence():
    """Make terms of 2 to 900 genes. The genes of "t20" are also linked to "t11" with weight c."""
    rng = np.random.default_rng(0)
    sizes = [2, 900, 400, 300, *range(10, 160)]
    links = [(g, f"t{size}", 1) for size in sizes for g in rng.choice(GENES, size, False)]
    links += [(gene, "t11", 0.2) for gene, term, _ in links if term == "t20"]
    return pd.DataFrame(links, columns=["gene", "evidence", "weight"])


def planted(evidence, term, shift, seed=1):
    scores = pd.Series(np.random.default_rng(seed).normal(size=GENES))
    scores[evidence.loc[(evidence.evidence == term) & (evidence.weight == 1), "gene"]] += shift
    return scores


def terms(scores, evidence, **options):
    return ag.ksd(scores, evidence, **options).query("kind == 'term'").set_index("id")


@pytest.mark.parametrize(("direction", "shift"), [("up", 2), ("down", -2), ("abs", 3)])
def test_a_shifted_term_ranks_first_and_its_sibling_does_not(evidence, direction, shift):
    found = terms(planted(evidence, "t20", shift), evidence, direction=direction)
    assert found.index[0] == "t20"
    assert found.z["t20"] > 4
    assert found.z["t11"] < 3
    ranked = found.z.dropna()
    assert ranked.is_monotonic_decreasing
    assert list(found["rank"][: len(ranked)]) == list(ranked.rank(method="min", ascending=False))


def test_classic_ranks_by_depth_whatever_changed(evidence):
    scores = planted(evidence, "t20", 2)
    classic, default = (ag.ksd(scores, evidence, direction="up", classic=c) for c in (True, False))
    assert classic.query("kind == 'term'")["id"].iloc[0] == "t900"
    assert classic.z.isna().all()
    pd.testing.assert_frame_equal(*(table.query("kind == 'gene'") for table in (classic, default)))


def test_very_small_and_very_large_terms_come_last_without_a_z(evidence):
    found = terms(planted(evidence, "t2", 9), evidence, direction="up")
    assert list(found.index[found.z.isna()]) == list(found.index[-2:]) == ["t900", "t2"]


@pytest.mark.parametrize("shape", [lambda z: z, np.round, lambda z: (z > 1.5) * 1.0])
def test_z_has_mean_0_and_sd_1_under_the_null(evidence, shape):
    direct = evidence[evidence.weight == 1]
    z = pd.concat(
        terms(shape(planted(direct, "t2", 0, seed)), direct, direction="up").z for seed in range(5)
    )
    assert z.mean() == pytest.approx(0, abs=0.15)
    assert z.std() == pytest.approx(1, abs=0.15)


def test_a_single_hit_gives_no_positive_z(evidence):
    members = evidence[evidence.weight == 1].groupby("evidence")["gene"].apply(list)
    scores = pd.Series(0.0, range(GENES))
    scores[[members["t10"][0], *members["t30"][:5]]] = 1
    found = terms(scores, evidence)
    assert found.index[0] == "t30"
    assert found.z["t10"] == 0


def test_a_short_list_finds_a_term_with_no_hit_in_any_permutation():
    evidence = pd.DataFrame({"gene": range(9000), "evidence": np.arange(9000) // 3})
    for term in range(5):
        found = terms(pd.Series(1.0 * (evidence["evidence"] == term)), evidence)
        assert found.z[str(term)] > 5


def test_z_agrees_with_the_depths_of_whole_graphs():
    rng = np.random.default_rng(2)
    links = rng.random((128, 12)) < 0.2
    links[:, 0] = True
    values = rng.normal(size=128)

    def centred_depth(order):
        total = 0
        for cutoff in (32, 8, 2):
            block = links[order[:cutoff]]
            adjacency = np.block(
                [[np.zeros((cutoff, cutoff)), block], [block.T, np.zeros((12, 12))]]
            )
            depths = ag.depth(adjacency)[cutoff:]
            total = total + depths - np.median(depths)
        return total

    generator = np.random.default_rng(7)
    null = [
        centred_depth(generator.choice(128, 32, replace=False)) for _ in range(term_z.PERMUTATIONS)
    ]
    expected = (centred_depth(np.argsort(-values)) - np.mean(null, 0)) / np.std(null, 0, ddof=1)
    too_few_hits = links[np.argsort(-values)[:32]].sum(axis=0) < 3
    expected[too_few_hits] = np.minimum(expected[too_few_hits], 0)
    matrix = incidence(*np.nonzero(links), links.shape)
    found = term_z.TermZ(Evidence(matrix, None, None), 7)(Ranking(values), "up")
    np.testing.assert_allclose(found, expected, atol=1e-8)
