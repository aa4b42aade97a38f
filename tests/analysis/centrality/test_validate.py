import logging
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annograph.analysis.centrality.graph import subgraph
from annograph.analysis.centrality.ksd import Ksd
from annograph.analysis.centrality.pagerank import Pagerank
from annograph.analysis.centrality.validate import misannotate, validate
from annograph.analysis.differential.statistics import rank_genes
from annograph.analysis.registry import KsdOptions, PagerankOptions, ValidateOptions
from annograph.core.ranking import Design, Ranking
from tests.analysis.centrality.test_centrality import evidence_of

GENES = 300
RNG = np.random.default_rng(1)
MATRIX = RNG.choice([0, 0.2, 1], (GENES, 40), p=[0.85, 0.1, 0.05])
MATRIX[np.arange(GENES), RNG.integers(40, size=GENES)] = 1
EVIDENCE = evidence_of(MATRIX)
EXPRESSION = RNG.normal(size=(GENES, 7)) + np.outer(RNG.normal(0, 3, GENES), [0] * 4 + [1] * 3)
DESIGN = Design(tuple(range(7)), (0, 0, 0, 0, 1, 1, 1), (-1, 1))
SALT = rank_genes(EXPRESSION, DESIGN, "t", np.ones(GENES, bool))
OPTIONS = ValidateOptions(top=20, repeats=3, direction="up")


@pytest.fixture(scope="module")
def table():
    return validate(EVIDENCE, {"salt": SALT}, OPTIONS)


def percents(table, check, top=20):
    rows = table[(table["check"] == check) & (table["top"] == top)]
    return dict(zip(rows["method"], rows["percent"], strict=True))


def best(values, top=20):
    return set(np.argsort(-values)[:top])


def central(values, top=20, method=Ksd, options=KsdOptions):
    rows = method(EVIDENCE, options(direction="up"))(Ranking(values))
    return set(rows["index"][(rows["kind"] == "gene") & (rows["rank"] <= top)])


@pytest.mark.parametrize("top", [10, 20])
def test_each_treated_sample_is_ranked_against_the_controls(table, top):
    changes = EXPRESSION[:, 4:].T - EXPRESSION[:, :4].mean(axis=1)
    t = changes / EXPRESSION[:, :4].std(axis=1, ddof=1)
    statistics = {"fold change": changes, "t": t, "fold change and t": [*changes, *t]}
    lists = {name: [best(row, top) for row in rows] for name, rows in statistics.items()}
    statistics["equal weights"] = np.sign(changes)
    lists |= {
        f"KSD on {name}": [central(r, top) for r in rows] for name, rows in statistics.items()
    }
    expected = {name: 100 * len(set.intersection(*sets)) / top for name, sets in lists.items()}
    assert percents(table, "in all replicates", top) == pytest.approx(expected)
    a, b, c = lists["t"]
    pairs = (len(a & b) + len(a & c) + len(b & c)) / 3
    assert percents(table, "in two replicates", top)["t"] == pytest.approx(100 * pairs / top)


def test_overlap_with_other_rankings(table):
    others = {
        "PageRank": central(SALT.values, 20, Pagerank, PagerankOptions),
        "KSD on equal weights": central(np.sign(SALT.values)),
        "value": best(SALT.values),
    }
    expected = {name: 5 * len(central(SALT.values) & genes) for name, genes in others.items()}
    assert percents(table, "overlap with KSD") == pytest.approx(expected)


def test_more_wrong_annotations_give_a_larger_error(table):
    errors = table.query("check == 'ranking error'").pivot_table(
        "percent", "wrong_percent", "method"
    )
    assert errors.index.tolist() == [5, 10, 20, 30, 40, 50]
    assert errors.loc[50, "KSD"] > errors.loc[5, "KSD"]
    assert 0 < errors.loc[50, "PageRank"] < 50


def test_a_result_depends_on_the_seed_and_not_on_other_contrasts(table):
    done = []
    both = validate(EVIDENCE, {"other": Ranking(-SALT.values), "salt": SALT}, OPTIONS, done.append)
    pd.testing.assert_frame_equal(both[both["contrast"] == "salt"].reset_index(drop=True), table)
    assert sum(done) == pytest.approx(1)
    assert not validate(EVIDENCE, {"salt": SALT}, replace(OPTIONS, seed=1)).equals(table)


def test_contrasts_without_samples_are_replicates_of_one_another():
    rankings = {"a": Ranking(SALT.values, SALT.effects), "b": Ranking(SALT.values, -SALT.effects)}
    table = validate(EVIDENCE, rankings, OPTIONS)
    found = percents(table[table["contrast"] == "a, b"], "in all replicates")
    assert (found["value"], found["KSD on value"], found["fold change"]) == (100, 100, 0)


def test_one_control_gives_no_t():
    design = Design((0, 4, 5), (0, 1, 1), (-1, 1))
    ranking = rank_genes(EXPRESSION, design, "logfc", np.ones(GENES, bool))
    found = percents(validate(EVIDENCE, {"salt": ranking}, OPTIONS), "in all replicates")
    assert set(found) == {"fold change", "KSD on fold change", "KSD on equal weights"}


def test_genes_with_constant_controls_do_not_inflate_the_overlap():
    expression = np.random.default_rng(0).normal(size=(GENES, 7))
    expression[:50, :4] = -10
    ranking = rank_genes(expression, DESIGN, "logfc", np.ones(GENES, bool))
    found = percents(validate(EVIDENCE, {"salt": ranking}, OPTIONS), "in all replicates")
    assert found["t"] < 50


def test_no_replicates_and_no_genes(caplog):
    caplog.set_level(logging.INFO, "annograph")
    assert validate(EVIDENCE, {"flat": Ranking(np.zeros(GENES))}, OPTIONS).empty
    assert "no replicates" in caplog.text


@given(st.integers(0, 10**6), st.sampled_from([0, 5, 50]))
def test_a_chosen_gene_loses_one_annotation_and_gains_another(seed, percent):
    graph = subgraph(EVIDENCE.matrix, np.ones(GENES, bool), np.ones(40, bool))
    perturbed = misannotate(graph, percent, np.random.default_rng(seed)).closeness.toarray()
    lost, gained = (MATRIX == 1) & (perturbed == 0), (MATRIX < 1) & (perturbed == 1)
    assert ((perturbed != MATRIX) == (lost | gained)).all()
    assert lost.sum() == lost.any(axis=1).sum() == GENES * percent / 100
    assert (lost.sum(axis=1) == gained.sum(axis=1)).all()


def test_a_gene_with_every_term_cannot_get_a_wrong_one():
    graph = subgraph(evidence_of(np.ones((4, 2))).matrix, np.ones(4, bool), np.ones(2, bool))
    assert misannotate(graph, 50, np.random.default_rng(0)).closeness.toarray().all()
